// What readers call each section, beside its heading: by page, then by the heading's anchor, with commas between phrases.

const TOPICS = {
  "guide/adventure": {
    "ember-vale": `
      top-down game, Zelda-like, action RPG example, complete game to study, make an RPG, overhead view, adventure game`,
  },
  "guide/from-sgdk": {
    "coming-from-sgdk": `
      differences from SGDK, SGDK equivalents, SGDK cheat sheet, function names, API documentation, API reference,
      SGDK function list, how SGDK maps to this, compare with SGDK's API, rustdoc, API docs, look up the methods of a type`,
    "every-header-of-sgdk": `
      missing features, what SGDK has that this lacks, unsupported, which SGDK features are missing, feature parity,
      not supported, not implemented`,
    "the-core-headers": `genesis.h, s16 and u16 types`,
    "the-graphics-headers": `
      VDP_setBGAAddress, VDP_setBGBAddress, VDP_setWindowAddress, VDP_setSpriteListAddress, move the tables in VRAM`,
  },
  "guide/hardware": {
    "the-hardware": `
      hardware overview, specs, console architecture, glossary, beginner, Genesis capabilities, limitations of the console,
      technical specifications, new to the Mega Drive`,
    "the-68000": `
      CPU speed, clock MHz, how much RAM does the console have, cycles per frame, processor, main CPU, work RAM size,
      64 KB of RAM, amount of RAM, how fast is the CPU`,
    "the-vdp": `what is the VDP, graphics chip, H40 H32`,
    "vram": `what is VRAM, VRAM size, VRAM layout, video RAM capacity, how much VRAM is there`,
    "tiles": `what is a tile, tile size, tile format, bytes per tile, 8x8 tiles, how graphics are stored, 4 bits per pixel`,
    "cram": `what is CRAM, how many palettes, colours per palette, PAL0 PAL1 PAL2 PAL3, colour depth`,
    "planes-and-nametables": `
      priority bit, layer order, high priority low priority, how many background layers, what is a nametable,
      how does priority work, drawing order of planes and sprites, third background layer`,
    "scrolling-and-vsram": `what is VSRAM`,
    "sprites-and-metasprites": `what is a metasprite, hardware sprite sizes`,
    "scanlines-and-vblank": `
      what is vblank, difference between PAL and NTSC, hblank, how long is vblank, scanlines per frame, refresh rate,
      what is a scanline, lines per frame`,
    "dma": `what is DMA`,
    "h-interrupts": `what is an H-interrupt`,
    "the-z80-and-the-sound-chips": `
      sound hardware, how many sound channels, what is the Z80, audio chips, FM and PSG explained`,
    "the-cartridge": `TMSS, licensed by Sega screen`,
  },
  "guide/install": {
    "installing": `
      install cargo-mega, set up the toolchain, download, requirements, prerequisites, dependencies, Rust version,
      GDK environment variable, development environment, cross compiler, continuous integration, how to install,
      what do I need to install, installation, get the tools, set up my computer, install on Linux, install on Windows,
      uninstall, nightly Rust, rustup, cargo mega not found, needs GCC, work offline, GitHub Actions, build server,
      set up on a new machine, rust-src`,
    "shell-completions": `tab completion`,
  },
  "guide/porting": {
    "porting-an-sgdk-game-step-by-step": `
      port my SGDK game, convert an SGDK project, migrate from SGDK, move an existing game to Rust,
      bring over a game written in SGDK, rewrite my C game in Rust, switch from SGDK, migration guide, existing SGDK game,
      move my SGDK game over`,
    "step-1-import-the-res-file": `
      import existing res files, reuse SGDK resources, convert resources.res, keep my res file`,
  },
  "guide/questions/backgrounds": {
    "how-do-i-show-a-title-screen-a-logo-or-a-splash-picture": `
      splash screen, intro screen, start screen, company logo, logo before the title screen, show my logo, opening screen,
      make a title screen, loading screen, title screen with press start, title image`,
    "what-is-the-difference-between-plane-a-plane-b-and-the-window": `
      BG_A, BG_B, foreground and background layers, which plane, window versus plane A, plane A or plane B,
      how do planes work, put something on the foreground layer, use both planes, third layer, more than two layers,
      number of planes`,
    "how-do-i-make-a-plane-larger-such-as-64x64-or-128x32": `
      plane size, tilemap size, resize the plane, change the plane dimensions, 64 by 64 plane, 128 wide plane, 32x32 plane,
      default plane size`,
    "how-do-i-create-tiles-in-code": `
      generate tiles at runtime, tile from an array, raw tile data, procedural tiles, custom tile, upload tiles to VRAM,
      define a tile by hand, upload my own tile data, load tile data, modify tile pixels, dynamic tiles, solid colour tile,
      VDP_loadTileData, draw tiles from code`,
    "how-do-i-free-vram-or-unload-a-levels-graphics": `
      release tiles, clear VRAM, unload an image, unload tiles, unload the title screen's graphics, reclaim VRAM,
      remove tiles from VRAM, reset VRAM between levels, release a map`,
    "how-do-i-load-a-tileset-and-put-single-tiles-on-a-plane": `
      draw a tile, place a tile, set a tile at a position, tile index, write to the tilemap, put one tile at x and y,
      put a tile on plane A, draw individual tiles, set a tilemap entry, write a cell, TILESET resource,
      load tiles into VRAM, use a tile sheet`,
    "can-i-build-a-level-from-blocks-of-16x16-pixels-or-metatiles": `16x16 tiles, level made of blocks, chunks`,
    "how-do-i-draw-a-tilemap-from-an-array-or-generate-a-level-in-code": `
      procedural level, random dungeon, map in RAM, grid of tiles, Tetris board, puzzle game, build a map at runtime,
      2D array of tiles`,
    "how-many-unique-tiles-fit-in-video-memory": `
      tile limit, maximum number of tiles, duplicate tiles, tile optimisation, how many tiles are available,
      how much VRAM is left, tile budget, tile count, deduplicate tiles, dedupe, VRAM space for tiles,
      how many tiles do I get, how many different sprites fit in VRAM, video memory remaining, tiles available to a game`,
    "how-do-i-make-a-level-that-is-bigger-than-the-screen": `
      large map, big level, map wider than 512 pixels, huge world, map larger than the plane, map taller than the plane,
      tall level, long level, large world, maximum map size, image bigger than the plane, level thousands of pixels wide,
      background larger than the screen, background is cut off, image 1024 wide, picture wider than the plane,
      vertical level, tower, multi-screen level`,
    "how-do-i-get-a-maps-width-and-height": `map dimensions, size of the level in pixels, level bounds`,
    "how-do-i-import-a-level-from-the-tiled-map-editor": `
      TMX file, load a Tiled map, level editor, design levels, levels made in Tiled, use Tiled, map editor, make maps,
      create a level, LDtk, tool for levels`,
    "how-do-i-find-out-which-tile-is-at-a-position": `
      get the tile under the player, read a tile from the map, tile type, tile at coordinates,
      tile the player is standing on, look up a tile, query the map, tile ID at a pixel, tile's collision type,
      spikes or lava tile, read back the tilemap, get a tile, map lookup, tile at the player's feet`,
    "how-do-i-make-a-background-or-map-loop-and-scroll-endlessly": `
      infinite scrolling, repeating background, wrap around, auto-scroll, endless runner, scrolling starfield,
      stars scroll forever, looping background, seamless background, continuous scrolling, endless sky, tile the background,
      background wraps, drifting clouds`,
    "how-do-i-scroll-a-plane-horizontally-or-vertically": `
      scroll the background, move the background, horizontal scroll, vertical scroll, scroll the screen, scrolling credits,
      scroll upwards, scroll down, scroll left or right, scroll sideways, vertical shooter background,
      scroll planes independently, plane offset, set the scroll position, slide the background, basic scrolling,
      scroll text, scroll value in pixels, scroll direction is reversed, scroll speed, diagonal scroll`,
    "how-do-i-make-a-wavy-water-or-heat-distortion-effect": `
      ripple, wobble, sine wave background, heat haze, underwater effect, heat wave, desert shimmer, distort the screen,
      wave effect, water distortion, warp the background, flag wave`,
    "how-do-i-make-rain-snow-or-fog": `weather effect, fog layer, falling leaves`,
    "how-do-i-make-a-pseudo-3d-road-for-a-racing-game": `
      OutRun, road effect, driving game, racing game, curved road, Hang-On, Road Rash, fake 3D`,
    "how-do-i-set-up-a-raster-or-horizontal-interrupt-h-int-to-run-code-on-a-scanline": `
      hblank interrupt, hblank callback, scanline interrupt, line interrupt, run code on every hblank, H-int callback,
      H-int handler, do something mid-frame, interrupt at a given line, hook the horizontal interrupt,
      change something on a specific scanline, every scanline`,
    "how-do-i-clear-the-screen-or-a-whole-plane": `
      clear the background, erase tiles, wipe a plane, remove an image, blank a plane, empty plane A,
      clear everything between levels, reset the screen, clear the tilemap, clear an area, remove the background,
      leftover tiles, hide a plane, VDP_resetScreen, VDP_clearTileMap, old image remains`,
    "how-do-i-switch-to-another-level-or-state-such-as-a-game-over-screen": `
      game states, state machine, change scene, next level, scene management, go from the title screen to the game,
      change rooms, go from the menu to the first level, game over screen, title and gameplay states, load the next stage,
      switch screens, change level, game flow, multiple levels, screen manager, move between rooms,
      return to the title screen, show game over when the player dies, start the game from the menu, load level 2,
      finish a level, win screen, reload the map, restart the level, function pointers for states, title to game`,
    "how-do-i-change-a-tile-of-the-map-at-runtime-for-a-door-or-a-breakable-block": `
      destructible terrain, modify the map, edit the tilemap, replace a tile, remove a tile, break a block, destroy a brick,
      open a door, swap tiles in the level while playing, update the map during play, remove a collected coin from the map,
      dig, dynamic map, change tiles on the fly, open a chest, smash a crate, switch opens a gate, block breaks when hit,
      crumbling floor, destructible wall`,
    "how-do-i-make-a-tile-animation-in-the-background-such-as-water": `
      animated tiles, animate the background, animated torches, animated water tiles, moving waterfall, animated scenery,
      swap tile graphics every frame, conveyor belt, background animation, water in the level moves, flickering lights,
      animated flowers, animated river`,
    "how-do-i-make-the-camera-follow-the-player": `
      camera tracking, centre the camera on the player, scroll when the player moves, camera bounds, clamp the camera,
      view follows the hero, screen follows the character, keep the player centred,
      stop the camera at the edge of the level, camera goes past the end of the map, implement a camera, camera system,
      scroll with the player, camera limits`,
    "how-do-i-make-the-camera-smooth-or-move-it-a-screen-at-a-time": `
      camera lags behind the player, camera easing, screen-by-screen scrolling as in Zelda, flip-screen rooms,
      room transition, room-based map`,
    "how-do-i-convert-world-coordinates-to-screen-coordinates-so-that-sprites-scroll-with-the-map": `
      sprite position relative to the camera, sprite stays fixed on the map, sprites do not move with the scrolling,
      enemies scroll with the level, camera offset, map position to screen position, place a sprite in the level,
      sprite follows the background scroll`,
    "how-do-i-shake-the-screen": `
      screen shake, camera shake, earthquake, screen rumble, quake, jolt, vibrate the screen, shake on impact,
      shake when something lands`,
    "why-is-my-background-not-showing-or-only-in-part": `
      image does not appear, map is not displayed, image is only partly drawn, image repeats on the right side,
      plane is empty`,
    "why-do-my-sprites-lag-behind-the-background-or-jitter": `
      sprite is one frame behind, sprite shakes when the camera moves`,
    "why-does-my-map-or-background-show-garbage-or-wrong-and-corrupted-tiles": `
      corrupted graphics, glitched tiles, garbled background, tiles overwritten, scrambled image, graphical glitches,
      background turns into junk, junk tiles, tiles are messed up, wrong tiles, graphics break after loading another image,
      sprites overwrite the background, corrupted sprite, VRAM corruption, rubbish on the screen, artifacts,
      sprite shows garbage, garbage for a frame, map glitches while scrolling, wrong tiles after switching screens,
      random tiles, stray tiles, unexpected tiles`,
    "how-do-i-keep-a-hud-status-bar-or-health-bar-fixed-while-the-level-scrolls": `
      static HUD, score bar does not scroll, text scrolls with the background, fixed panel, overlay,
      HUD does not move with the map, lock the HUD, status bar at the top, status bar at the bottom, make a HUD,
      score stays in place, non-scrolling area, heads-up display, lives counter over the map, score over the level,
      HUD on top of the game, text disappears when I scroll, text moves away with the level,
      keep the top rows from scrolling`,
    "how-do-i-draw-a-health-bar-or-a-row-of-hearts": `
      life bar, energy meter, gauge, progress bar, HP bar, hearts, lives icons, boss health, stamina bar`,
    "what-is-the-screen-resolution-and-how-do-i-change-it-to-256-pixels-wide": `
      screen size, screen width and height, 320x240, H32, H40, video mode, available resolutions, screen dimensions,
      256 wide mode, 320 wide, 240 lines, how many pixels, tiles across the screen, display size, VDP_setScreenWidth320,
      VDP_setScreenHeight224`,
    "can-i-draw-pixels-lines-or-3d-polygons": `
      bitmap mode, frame buffer, plot a pixel, draw a line, draw a rectangle, software rendering, raycaster,
      draw a line between two points, draw shapes, draw a circle, set individual pixels, paint on the screen, BMP engine,
      vector graphics, draw a box`,
    "can-i-play-a-video-or-a-full-screen-animation": `
      FMV, movie, animated GIF, full-motion video, video playback, animated intro, video intro`,
  },
  "guide/questions/building": {
    "how-do-i-set-up-a-new-project-and-get-started": `
      create a project, start a new game, project template, getting started, project structure, quick start,
      start from scratch, empty project, boilerplate, skeleton, first steps, scaffold, folder layout,
      get something on screen quickly, where do I begin, brand new game, cargo mega new`,
    "do-i-need-to-know-rust-can-i-write-my-game-in-c-or-c": `
      programming language, never used Rust, C programmer new to Rust, write the game in C, C++, BASIC`,
    "where-do-my-resources-go-what-replaces-rescomp-and-resourcesres": `
      res folder, resource file, add assets, resource compiler, resources.h, add an image to the project, declare resources,
      define assets, include graphics in the ROM, where to put images and music, generated resource header,
      how resources are compiled, replacement for rescomp, tell the build about my graphics files, list my art files,
      bring in pixel art, import art, register an asset, reference an asset in code, add a picture or a sound to the build,
      load assets, where to put PNG files, asset folder, list assets`,
    "how-do-i-compile-my-project-to-a-rom-or-a-bin-file": `
      build the ROM, output file, rom.bin, where is the ROM, makefile, fix the checksum, export the game, compile the game,
      generate a ROM file, build command, build from the command line, output folder, ROM location, md file, gen file,
      pad the ROM, sizebnd, ship a release, distribute my game, bin extension instead of md,
      ROM is 128 KB when nearly empty, ROM padding, make a final ROM, share my game with other people`,
    "is-there-a-debug-build-and-a-release-build-how-do-i-clean": `
      clean build, optimisation level, compiler flags, release mode, debug mode, turn on optimisations, -O3, LTO,
      rebuild everything`,
    "how-do-i-keep-cheats-or-debug-code-out-of-the-finished-game": `
      debug-only code, conditional compilation, ifdef, define, feature flags`,
    "how-do-i-update-to-a-newer-version": `upgrade the tool, upgrade the library`,
    "which-emulator-should-i-use-to-test-my-game": `
      run the ROM in an emulator, launch the game, best emulator, Gens KMod, Kega Fusion, RetroArch, MiSTer,
      recommended emulator, run my game, play the ROM on my PC, try the game, open the ROM, BlastEm, Exodus, ares,
      PicoDrive, accurate emulator, does the ROM work in Kega, other emulators, play in a browser,
      run the game after building`,
    "which-keys-does-the-emulator-use-can-i-look-at-vram-in-it": `
      emulator controls, keyboard mapping, VRAM viewer, tile viewer, plane viewer, inspect VRAM, take a screenshot,
      see the tiles in VRAM while running, view the palettes, view VRAM contents, VDP debugger, keys in BlastEm,
      view the tiles in memory`,
    "does-it-work-on-windows-macos-or-linux-do-i-need-java-or-docker": `
      operating system, Mac, Ubuntu, WSL, run on a Mac, Apple silicon, supported platforms, Wine, Raspberry Pi, needs Java`,
    "can-i-use-vs-code-or-another-ide": `
      Visual Studio Code, CodeBlocks, CLion, Eclipse, editor set-up, autocomplete, IntelliSense, vscode, text editor, Vim,
      JetBrains, code completion, syntax highlighting, rust-analyzer errors`,
    "how-do-i-split-my-code-into-several-source-files": `
      multiple files, organise code, header files, include, structure a large project, several source files, modules,
      add a source file, share code between games`,
    "how-do-i-test-on-real-hardware-will-it-work-on-a-real-mega-drive-or-genesis": `
      works in the emulator but not on real hardware, real console, black screen on hardware, original hardware,
      runs in BlastEm but crashes on my Mega Drive, crashes only on the real console, glitches on real hardware,
      fine in the emulator, real Genesis, clone console, Model 1, Model 2, hardware differs from the emulator,
      hardware-only bug, Mega Sg, Nomad, checklist before release, Mega Drive Mini, production ready, maturity, stable`,
    "how-do-i-step-through-my-code-with-breakpoints-and-inspect-variables": `
      debug my game, debugger, set a breakpoint, watch a variable, source-level debugging, single step, attach GDB,
      inspect memory, find a bug, look at variables while running, debug in VS Code, IDE debugger`,
    "what-does-an-address-error-an-illegal-instruction-or-another-exception-mean": `
      bus error, unaligned access, exception screen, illegal instruction, odd address, divide by zero, CPU exception,
      what causes an exception`,
    "how-do-i-write-unit-tests-for-my-game": `
      automated tests, test game logic, test my game automatically, testing, test framework, write tests`,
    "can-i-keep-my-existing-c-code-and-call-c-functions-from-rust": `
      mix C and Rust, reuse C code, C library, use SGDK functions, call my old C routines, call C, interoperate with C,
      use C alongside Rust, keep my C files, call SGDK from Rust`,
    "how-fast-is-it-compared-to-sgdk-is-rust-slower-than-c": `
      speed against SGDK, Rust overhead, why use this instead of SGDK, faster than SGDK, quicker than SGDK,
      performance compared with C, is Rust fast enough, generated code quality, compared with GCC, advantages over SGDK`,
    "how-do-i-lock-the-region-or-name-my-game": `
      region lock, region free, region code, region protection, region check, Japan only, lockout,
      boot on Japanese consoles, work in all regions, JUE`,
    "can-i-sell-my-game-what-is-the-licence": `
      commercial game, royalties, open source, boot logo, SGDK logo, Sega logo at start-up, publish my game,
      allowed to sell, legal, licensing terms, remove the start-up logo`,
    "is-the-sega-cd-the-32x-the-master-system-msu-md-or-md-supported": `Mega CD, CD audio, Game Gear, SMS, other consoles`,
    "how-do-i-report-a-bug-in-the-tool": `get help, support, forum, Discord, community, issue tracker, ask a question`,
    "is-there-networking-online-play-a-link-cable-or-a-serial-port": `
      MegaWiFi, internet, UART, modem, online multiplayer, Wi-Fi, RS-232, connect two consoles`,
  },
  "guide/questions/colours": {
    "how-many-colors-can-be-on-screen-at-once": `
      colour limit, maximum colours, how many colours can the Genesis show, colours at once, number of colours,
      colours available, 512 colours, colour restrictions`,
    "how-do-i-set-the-background-color": `
      backdrop colour, clear colour, border colour, fill the screen with a colour, colour behind all the planes,
      change the screen colour, solid background colour, make the background blue, change the black background,
      overscan colour`,
    "how-do-i-convert-an-rgb-or-hex-color-to-the-consoles": `
      RGB24_TO_VDPCOLOR, colour format, colour value, define a colour, specify a colour in RGB, hex code,
      24-bit to VDP colour, write a colour in code, BGR`,
    "why-does-my-sprite-or-image-have-the-wrong-colors": `
      colours look wrong, colours are off, palette is messed up, palette overwritten, image is black, weird colours,
      colours differ from my PNG, sprite has the wrong palette, colours change when I load another image, washed out,
      palette conflict, sprite is all black, colours are mixed up, colours too dark, colours are slightly different`,
    "my-picture-has-too-many-colors-more-than-16-colours-in-a-tile-or-64-in-all": `
      reduce colours, quantise, dithering, more than 16 colours, PNG has 40 colours, 256-colour image, true-colour photo,
      colour count error, convert an image to 16 colours, high-colour picture`,
    "what-image-format-do-i-need-must-a-png-be-indexed-4bpp-or-8bpp": `
      indexed PNG, bit depth, prepare graphics, export from GIMP or Photoshop, supported image files, JPEG, art tools,
      must the image be indexed colour, which file type for graphics, save the PNG correctly, 4bpp, paint program,
      pixel art editor, image requirements`,
    "what-size-must-my-pictures-be": `image dimensions, multiple of 8, picture width and height, background size`,
    "which-color-is-transparent": `
      transparent background, sprite transparency, colour 0, pink box around a sprite, colour key, square around my sprite,
      solid box behind a sprite, see-through part of a sprite, first colour is missing, first palette entry,
      make part of an image transparent, remove a sprite's background, magenta, black shows as transparent, alpha channel,
      what is colour index 0 for, entry 0`,
    "how-do-i-load-a-palette-or-change-one-color-of-it": `
      set a palette, change a colour at runtime, modify the palette, day and night, swap palettes, change a single colour,
      edit a palette entry, load a different palette at runtime, apply a palette, upload a palette to CRAM,
      turn day into night, read a palette colour, greyscale, invert colours, set all 64 colours, whole palette,
      screen goes grey, black and white, sepia, brighten a palette, darken a palette, palette from an array,
      change the palette of a background image, set palette, VDP_setPalette, VDP_getPalette, PAL_getPalette,
      change the brightness, monochrome, negative colours, alternate between two palettes`,
    "can-i-have-semi-transparency-shadows-or-lighting": `
      translucent, see-through, alpha blending, darken the screen, drop shadow, opacity, 50% alpha, half transparent,
      dim the screen, screen goes dark behind a menu, blend colours, spotlight, ghost effect, transparency effect,
      shadow under a character`,
    "how-do-i-do-a-fading-transition-between-screens": `
      screen transition, fade between levels, transition effect, dissolve, wipe between scenes, screen wipe,
      fade looks steppy, smooth fade`,
    "how-do-i-flash-the-screen-white": `
      flash when hit, damage flash, lightning, bomb flash, whole screen flashes, enemy turns white when damaged, hit flash,
      flash a sprite, flash red, white flash, boss flashes red when hit`,
  },
  "guide/questions/controls": {
    "is-the-6-button-controller-supported": `
      six-button pad, X Y Z buttons, Mode button, detect the controller type, 3 or 6 button controller, extra buttons,
      XYZ buttons, which controller is plugged in, arcade stick`,
    "how-do-i-read-input-from-pad-2-for-a-multiplayer-game": `
      second controller, two players, player 2, co-op, add a second player, second joypad, two controllers, two-player game,
      controller port 2, JOY_2, local multiplayer, support two players`,
    "how-do-i-detect-a-button-press-only-once-and-not-while-it-is-held": `
      just pressed, single press, button repeats, debounce, button released, edge detection,
      jump repeats when I hold the button, tap versus held, moment a button is pressed, button fires every frame, new press,
      key down and key up, detect a release, menu moves too fast, previous button state, how long a button is held,
      hold duration, charge attack, long press, Start was just pressed, once per press, hold to run`,
    "how-do-i-wait-until-a-button-is-pressed": `
      wait for Start, press any key, wait for input, wait for the player to press Start, press Start to continue,
      block until input, wait for a key`,
    "how-do-i-detect-two-buttons-held-together-a-combo-or-a-cheat-code": `
      button combination, Konami code, simultaneous buttons, special move, secret code, input sequence, double tap,
      hold two buttons at once, fighting game moves, check for up plus B, down and jump together, direction and button,
      hold A and press Start, ABC Start reset, input buffer`,
    "why-does-the-controller-not-respond": `
      input does not work, buttons do nothing, joypad is not read, controls do not work, pad returns nothing`,
    "how-do-i-make-an-attract-mode-or-play-back-a-demo": `record input, replay`,
    "how-do-i-move-the-player-with-the-d-pad": `
      player movement, eight directions, diagonal movement, arrow keys, move left and right, read the d-pad,
      directional input, up down left right, top-down movement, control the character, walk around, same speed diagonally,
      is the player pressing right or left`,
    "which-other-peripherals-work-a-mouse-a-lightgun-a-four-player-adapter": `
      keyboard, analogue stick, paddle, supported controllers, accessories, Activator, steering wheel`,
    "what-does-the-main-game-loop-look-like": `
      main function, entry point, while loop, minimal program, game structure, main loop, update loop, what goes in main,
      basic skeleton of a game, what to call every frame, minimum code for a ROM, smallest program`,
    "how-do-i-make-a-timer-or-a-delay-or-wait-some-seconds": `
      sleep, wait one second, wait milliseconds, countdown, elapsed time, frame counter, count frames, every few frames,
      cooldown, real-time clock, wait 3 seconds, count time, keep track of time, measure time,
      run something every 30 frames, do something after a delay, stopwatch, time limit, countdown clock, get ticks,
      pause for a moment, periodic event, spawn every few seconds, timeout, frames since start, pause for 2 seconds,
      pause for some frames, time since boot`,
    "how-do-i-pause-and-resume-the-game-and-its-music": `
      pause the game, pause with Start, implement pause, freeze the game when Start is pressed, unpause, paused state`,
    "how-do-i-run-a-callback-in-the-vblank-interrupt": `
      V-int handler, vertical interrupt, vblank callback, hook the vertical interrupt, run code during vblank,
      V-int callback, VBL handler, function called every frame`,
    "how-do-i-write-to-a-vdp-register-or-to-vram-directly": `
      low-level access, hardware registers, VDP control port, raw VRAM write, direct hardware access, poke a VDP register,
      set a VDP register, talk to the VDP myself, VDP data port, bypass the library, write to CRAM or VSRAM,
      memory-mapped I/O`,
    "how-do-i-make-it-run-the-same-in-europe-50-hz-as-in-america-and-japan-60-hz": `
      PAL and NTSC speed, region timing, same speed in Europe, 50 Hz compensation`,
    "what-happens-to-my-variables-on-a-soft-reset": `reset button, detect a reset, warm boot, keep data across a reset`,
    "how-do-i-restart-the-game-from-code": `
      reset the game, hard reset, reboot, start over after game over, software reset, go back to the beginning, SYS_reset`,
    "how-do-i-measure-cpu-usage-or-the-frame-rate-fps-and-optimise-my-game": `
      show the FPS, FPS counter, CPU load, make the game faster, optimise performance,
      how much of the frame does my code use, frame time, measure performance, speed up my code, optimisation tips,
      which function eats the CPU, display the frame rate, speed my game up, measure a frame's duration, see my frame rate,
      check the frame rate`,
  },
  "guide/questions/logic": {
    "how-do-i-make-the-player-jump-with-gravity-and-platforms": `
      jumping, platformer physics, falling, on the ground, double jump, jump height, make my character jump, add gravity,
      platformer movement, land on the floor, falls through the floor, check if grounded, jump arc, variable jump,
      stand on platforms`,
    "how-do-i-add-friction-knockback-or-a-top-speed": `
      slide on ice, pushed back when hit, recoil, limit the player's speed, clamp speed, maximum speed, terminal velocity,
      slow down gradually, dash`,
    "how-do-i-make-moving-platforms-or-ladders": `ride a platform, elevator, lift, climb a ladder, rope`,
    "how-do-i-stop-the-player-walking-through-walls": `
      wall collision, block movement, obstacles, collide with the level's walls, solid blocks, player goes through walls,
      stop at a wall, slide along a wall, impassable tiles`,
    "how-do-i-make-an-enemy-chase-the-player-or-patrol": `
      enemy AI, follow the player, enemy movement, homing, pathfinding, move towards a point, enemies walk back and forth,
      enemy behaviour, enemy turns at a wall, seek the player, A-star, enemy patterns, NPC movement,
      enemies with different behaviours, enemy types, enemy states, boss AI, line of sight, cast a ray`,
    "how-do-i-give-each-animation-frame-its-own-hitbox": `
      hitbox per frame, collision box in the sprite sheet, hitbox changes with the animation,
      hitbox smaller than the sprite, custom hitbox`,
    "how-do-i-place-enemies-and-items-in-tiled": `
      spawn points, object layer, load objects from the map, start position, enemy positions from the Tiled map,
      put objects in a level, spawn from map data, Tiled objects, place coins, OBJECTS resource,
      get object positions from the map`,
    "how-do-i-spawn-enemies-and-shoot-bullets": `
      fire a projectile, shooting, aim at the player, bullet pool, spawn an enemy, make my ship fire,
      aim a bullet at the player, player shoots, gun, laser, fireball, create enemies during play, fire rate,
      throw a weapon, enemy shoots at the player`,
    "how-do-i-keep-a-list-of-enemies-or-other-objects-with-no-malloc": `
      array of structs, object pool, dynamic array, linked list, manage many objects, manage a bunch of enemies,
      keep track of many entities, store enemies, array of enemies, array of sprites, add and remove objects,
      multiple enemies`,
    "how-do-i-sort-search-or-copy-an-array": `qsort, memcpy, memset, find in a list, fill an array`,
    "how-do-i-declare-global-variables": `
      static mut, shared state, share variables between files, access video from another function, pass the console around,
      game state struct, extern variable, borrow checker`,
    "how-do-i-save-and-load-the-players-progress-and-check-whether-a-save-exists": `
      save the game, save file, load a saved game, save progress, delete a save, EEPROM, store progress on the cartridge,
      save system, continue a game, read my save at boot, erase save data, wipe a save, is there a save, save settings,
      remember options after turning off, keep settings, unlocks persist, reset the high scores, autosave, save point,
      remember data after power off`,
    "can-i-use-floats-or-decimal-numbers": `
      floating point, decimals, double, are floats OK, fractional numbers, FPU, real numbers, use floats, float type`,
    "how-big-is-my-rom-how-much-ram-is-my-game-using-and-how-much-is-free": `
      memory usage, free RAM, free memory, out of RAM, ROM usage, ROM and RAM used, how much memory is left,
      check the ROM size, RAM budget, memory report, array is too big for RAM, RAM overflow, see how big the ROM is`,
    "what-is-the-memory-map": `RAM address, memory layout`,
    "what-is-the-maximum-rom-size": `cartridge size, ROM size limit, how large can the ROM be, biggest cartridge, megabits`,
    "how-do-i-include-a-binary-data-file-or-a-lookup-table-in-the-rom": `
      embed a file, raw data, const array in ROM, BIN resource, include_bytes, level data array,
      keep a big table in ROM instead of RAM, constant data, lookup table, incbin, read a file, embed binary data,
      store custom data, read-only data`,
    "why-is-my-screen-black-why-does-my-game-freeze-or-hang": `
      nothing shows, blank screen, game locks up, nothing is displayed, infinite loop, all I get is a black screen,
      ROM does not boot, game will not start, game stops responding, nothing appears,
      everything is black after loading the next level, stays black after a fade, freezes after a few minutes,
      background is black after loading`,
  },
  "guide/questions/sound": {
    "how-do-i-make-music-and-convert-it-for-my-game": `
      compose music, music format, which tracker, convert VGM to XGM, xgmtool, MP3, MIDI, OGG, tools to write music,
      create a soundtrack, music software, supported audio formats, MOD or XM files, convert a song, import music,
      make sound effects, chiptune, WAV as background music, stream a long recording, recorded music, PCM soundtrack`,
    "how-do-i-play-a-song-or-a-sound": `
      fire off a sampled sound, play a sample, music keeps playing while a level loads, VGM playback, play music`,
    "how-do-i-loop-a-song-or-play-it-only-once": `
      loop the music, music repeats, loop point, music should not loop, play a song one time, song repeats forever,
      loop count, song with an intro and then a loop`,
    "can-sound-effects-sfx-use-fm-or-the-psg-and-not-only-pcm": `
      PSG sound effects, FM sound effects, beep, bleeps without samples`,
    "what-sample-rate-must-a-wav-file-have": `
      WAV format, voice samples, speech, PCM format, audio quality, WAV frequency, which kHz, speech samples,
      digitised voice, convert a WAV, 8-bit or 16-bit samples, mono or stereo sample, format of sound effects,
      best sample rate`,
    "how-do-i-know-when-a-song-or-a-sound-has-finished": `
      is the music playing, song ended, sound is still playing, check whether the music has stopped,
      wait for a sound to end, detect the end of a song`,
    "how-do-i-change-the-volume-or-mute-the-audio": `
      music volume, sound too loud, turn the sound off, quieter, lower the volume, turn the music down, louder,
      mute the music, volume control, volume option, silence all sound, duck the music during speech,
      sound effect is too quiet, balance music and effects`,
    "can-i-use-another-sound-driver-such-as-echo-or-mdsdrv": `
      custom sound driver, GEMS, SMPS, switch sound drivers, third-party driver, MiniMusic`,
    "why-does-my-sound-effect-restart-in-every-frame": `
      sound plays every frame, sound repeats, sound stutters, sound retriggers`,
    "why-is-my-pcm-audio-distorted-garbled-or-crackling": `
      noisy samples, scratchy sound, popping, crackly samples, static, hiss, samples sound bad, audio glitches,
      poor sample quality, does DMA affect samples`,
    "why-does-a-sound-not-play-or-cut-off-another-sound-or-a-music-channel": `
      no sound, several sounds at once, sound effects at the same time, sound effect interrupts the music,
      how many PCM channels, how many samples play at the same time, simultaneous samples, overlapping sounds,
      sound effect kills a music channel, sound gets cut off, cannot hear anything, instrument drops out, mix samples,
      drums disappear, sound stops when another plays, two sounds at once, music is silent, no audio,
      how many sound effects can play simultaneously, sample is cut short by the next`,
  },
  "guide/questions/sprites": {
    "how-do-i-show-a-sprite-on-screen-and-set-its-position": `
      add a sprite, create a sprite, draw a sprite, load a sprite, sprite position, sprite engine, initialise sprites,
      display a character, put a sprite on the screen, get my character on screen, draw the player at x and y,
      make a sprite appear, render a sprite, place a sprite, change a sprite's position, update sprites, first sprite,
      spawn a sprite, use sprites, sprite basics, get my hero to show up, how sprites work, draw an enemy,
      set sprite coordinates, teleport a sprite, push sprites to the VDP every frame, reposition a sprite,
      player graphic on the screen`,
    "how-do-i-mirror-my-character-to-face-left-or-right": `
      flip a sprite, flip horizontally, flip vertically, face the other way, turn around, upside down,
      sprite looks the other way, face left when walking left, facing direction, hflip, vflip, reverse a sprite,
      mirror a sprite, invert a sprite, hero faces the wrong way, walks backwards when going left, flip on the y axis,
      flip on the x axis, left-facing frames`,
    "how-do-i-lay-out-a-sprite-sheet": `
      sprite sheet format, import a sprite sheet, frame size, define a sprite, arrange the frames in the PNG,
      organise a sprite sheet, rows and columns of a sprite sheet, sprite from a PNG file, slice a sprite sheet,
      sprite resource, create a sprite sheet, rows with different numbers of frames, uneven rows, one animation per row,
      frames of different sizes, separate file for each frame, 8x8 sprite, 16x16 sprite`,
    "how-do-i-animate-the-player-with-idle-walk-and-attack-animations": `
      change animation, switch animation, set the animation, play an animation, pause an animation, stop an animation,
      switch between run and jump animations, choose an animation by state, walk cycle, running animation,
      select the animation row, freeze an animation, freeze a sprite on a frame, animation does not play,
      animation is stuck on the first frame, multiple animations, idle animation, jump animation, hurt animation,
      animation restarts every frame, set anim, different picture for each direction, eight-direction sprite,
      only the first frame shows, sprite does not animate, which row of the sheet plays`,
    "why-is-my-sprite-not-showing": `
      sprite is invisible, sprite does not appear, can't see my sprite, missing sprite, sprite will not display,
      no sprites appear, nothing happens when I draw a sprite, sprite is gone`,
    "what-happens-to-a-sprite-that-goes-off-screen": `
      sprite wraps around, sprite culling, outside the screen, negative coordinates, sprite leaves the screen,
      sprite reappears on the other side, partly off the edge, sprite is cut off at the edge of the screen`,
    "how-do-i-hide-a-sprite-or-delete-it-when-an-enemy-dies": `
      remove a sprite, destroy a sprite, release a sprite, free a sprite, make a sprite invisible, sprite visibility,
      clear all sprites, kill a sprite, get rid of a sprite, make a sprite disappear, temporarily invisible,
      turn a sprite off, disable a sprite, toggle a sprite, remove a dead enemy, free a sprite's memory, show and hide,
      stop showing a sprite`,
    "how-do-i-attach-one-sprite-to-another-such-as-a-weapon-to-the-player": `
      sprite sticks to another, thruster flame on a ship, sprite follows a sprite, held item, shield`,
    "how-do-i-make-one-sprite-appear-in-front-of-another": `
      sprite draw order, sprite on top, overlapping sprites, sprite depth, which sprite is on top,
      bring a sprite to the front, send a sprite to the back, sprite behind another sprite, layering of sprites, z-index,
      sprite ordering, weapon drawn over the body, player above enemies, which sprite wins`,
    "how-do-i-put-a-sprite-behind-or-in-front-of-the-background-tiles": `
      sprite priority, walk behind a tree, foreground covers the player, sprite under the foreground, tile priority,
      sprite above the background, walk behind pillars, player goes behind the scenery, sprite is drawn under the level,
      sprite hidden by the background, sprite behind plane A, high-priority tiles, foreground layer over sprites,
      sprite covers the HUD, text above sprites, sprite in front of the window plane, sprites behind the HUD,
      level layer in front of the player, sprite over the window, treetops cover the player, go under a bridge,
      priority rules, player above the tiles, player is drawn under the tiles, sprite appears behind tiles`,
    "how-do-i-change-a-sprites-animation-speed": `
      animation is too fast, slow down an animation, frame duration, frame delay, animation timing,
      walk cycle plays too quickly, speed up an animation, faster animation, slower animation,
      frames per second of an animation, animation rate, time per frame, animation speed follows running speed,
      variable animation speed, frame length, how long each frame lasts`,
    "how-do-i-select-a-specific-frame-of-a-sprite": `
      set the frame manually, choose a frame, show one frame, jump to a frame, go to a frame number,
      display a particular frame, control frames myself, manual animation, still frame, ship banks left and right,
      frame depends on input`,
    "how-do-i-play-an-animation-once-and-know-when-it-has-finished": `
      animation ends, animation is done, last frame, stop looping, one-shot animation, non-looping animation,
      death animation is over, attack animation plays one time, detect the end of an animation,
      wait for an animation to complete, animation should not repeat, remove the sprite after the explosion finishes,
      go back to idle after attacking, chain animations, hold the final frame, animation has played through`,
    "how-do-i-animate-several-copies-of-a-sprite-out-of-step": `sprites animate out of sync, stagger animations`,
    "how-do-i-restart-an-animation-or-act-on-one-of-its-frames": `
      reset an animation, current frame, frame change callback, animation event, play an animation from the start,
      do something on a certain frame, which frame is showing, sync a footstep with the animation`,
    "how-do-i-swap-a-sprites-graphics-for-another-sheet-or-get-its-width-and-height": `
      change a sprite's image, change the sprite definition, sprite dimensions, replace a sprite's graphics,
      switch sprite sheet, change costume, get a sprite's size, sprite's width for collisions, how wide is a sprite`,
    "how-do-i-give-the-same-sprite-a-different-palette-for-color-swapping": `
      palette swap, recolour an enemy, change a sprite's palette, player 2 colours, change a sprite's colour,
      same enemy in different colours, colour variants, alternate colours, tint a sprite, assign a palette to a sprite,
      set a sprite's palette line, player two in another colour, P2 colour, team colours,
      power-up changes the player's colour, recolour a sprite`,
    "can-a-sprite-use-more-than-one-palette-or-more-than-15-colors": `
      sprite with multiple palettes, sprite with more than 16 colours`,
    "can-many-enemies-or-bullets-share-the-same-sprite-tiles": `
      reuse tiles between sprites, multiple instances of a sprite, identical enemies, duplicate sprites,
      many copies of one sprite, identical sprites take VRAM, draw the same sprite many times, sprites share VRAM,
      load sprite graphics once, two sprites use the same graphics, each enemy needs its own copy of the tiles,
      many coins with the same animation, draw many of the same enemy`,
    "what-is-the-maximum-size-of-a-sprite-can-i-have-a-big-boss": `
      large sprite, sprite bigger than 32x32, 64x64 sprite, how big can a sprite be, huge boss, giant sprite,
      biggest sprite, sprite size limit, big character, 128x128 sprite, sprite wider than 32 pixels, tall sprite,
      48 by 48 sprite, sprite sizes, 64x96 boss, boss size`,
    "how-many-sprites-can-be-on-screen-and-why-do-some-disappear": `
      sprite limit, sprites per line, sprites flicker, sprites vanish, maximum number of sprites, total sprites allowed,
      sprites per scanline, sprites disappear when they line up, sprites blink when many are in a row, too many sprites,
      more than 80 sprites, sprite overflow, parts of sprites are cut off, sprite dropout, reduce flicker, multiplexing,
      enemies vanish on the same line, enemies disappear, objects drop out, sprites missing when crowded,
      20 sprites per line, sprites drawn at once`,
    "can-i-rotate-scale-or-zoom-a-sprite-or-a-background": `
      sprite rotation, sprite scaling, resize a sprite, Mode 7, rotate by an angle, spin a sprite, zoom in and out,
      stretch a sprite, shrink a sprite, enlarge a sprite, rotate the background, rotate 90 degrees, sprite grows,
      make a sprite bigger or smaller`,
  },
  "guide/questions/text": {
    "how-do-i-print-text-on-the-screen": `
      text is covered by the background, text behind the level, text is hidden, characters per line, text columns and rows,
      display a line of text, put text on the screen`,
    "how-do-i-show-the-score-a-lives-counter-or-another-variable-as-text": `
      print a number, display a variable, draw an integer, display the score, leading zeros, show a timer,
      score with six digits, number of lives, print an int, print a variable on screen, update the score text,
      points counter, show a value, numbers on screen, coin counter, how many coins the player has, ammo counter,
      pad the score with zeros, time as minutes and seconds, display a clock, show coordinates, level number,
      negative number, signed value`,
    "how-do-i-convert-an-integer-to-a-string-as-with-sprintf": `
      number to string, format a string, itoa, intToStr, concatenate strings, sprintf, snprintf, text with a number in it,
      string formatting, print in hex, build a string, string functions, strlen, string length, compare strings`,
    "how-do-i-center-a-string-or-wrap-long-text": `
      word wrap, multi-line text, line break, align text, wrap a long sentence, text over several lines, newline, paragraph,
      right-align, text runs off the screen`,
    "how-do-i-put-text-at-any-pixel-or-make-it-move": `
      text at pixel positions, text with sprites, floating damage numbers, moving text, credits roll, scrolling text,
      marquee, text scrolls across the screen`,
    "how-do-i-erase-text-from-the-screen": `
      clear text, remove text, old text stays on screen, remove text I printed, delete a message, hide text, overwrite text,
      leftover characters, clear a line of text, VDP_clearTextBG, VDP_clearTextAreaBG, show a message for two seconds,
      temporary text`,
    "how-do-i-make-text-or-a-sprite-blink": `
      blinking press start, invincibility flicker, flashing text, text flashes on and off, player flashes while invincible,
      invulnerability frames, toggle every few frames, blinking cursor, show a sprite every other frame, afterimage, trail`,
    "how-do-i-change-the-color-of-text": `
      font colour, text palette, coloured text, text is invisible, cannot see my text, text does not show,
      change the font's colour, red text, text is black, which palette entry does the font use, font's palette index,
      print in a different colour, PAL0 is used by the font`,
    "how-do-i-use-a-custom-font-with-accented-or-japanese-characters": `
      load a font, replace the default font, change the font, bigger font, 8x16 font, special characters, Cyrillic, umlauts,
      my own font, replace the built-in font, import a font, font from a PNG, Japanese text, kanji, Unicode, accents,
      large letters, bitmap font, non-ASCII, lowercase letters, big text, double-size text, small font`,
  },
  "guide/racer": {
    "sundown-run": `racing game example`,
  },
  "guide/recipes": {
    "wait-for-vblank-or-vsync": `
      wait for the next frame, vertical blank, sync to 60 fps, VDP_waitVSync, SYS_doVBlankProcess, end of frame,
      limit the frame rate, game runs too fast, cap at 60 fps, sync with the screen, wait one frame, wait for retrace,
      VDP_waitVBlank, limit the game to 30 fps`,
    "draw-a-background-image": `
      load a background, display an image, show a picture, PNG as background, static background, full-screen image,
      VDP_drawImage, put a picture on plane B, put an image on plane A, load an image, show a PNG on the screen,
      draw a bitmap on a plane, background art, set the background picture, display a photo, IMAGE resource, ending picture,
      wallpaper, two images on two planes, static backdrop, still background, menu background, show artwork,
      backdrop picture behind the sprites, picture as the backdrop of a stage, load a background and its palette,
      change the background image`,
    "move-flip-and-animate-a-sprite": `
      move a sprite, walking animation, move a character, sprite from a PNG, animated sprite, control a sprite with the pad,
      get a sprite moving, sprite movement, move a sprite across the screen, load a sprite sheet and animate it,
      animate a sprite, animated character, sprite example, spinning coin, looping sprite animation, sprite that walks`,
    "scroll-a-big-level-map-with-a-camera": `
      scrolling level, side-scrolling, load a map, load a tilemap, scroll through a long level, scroll a wide map,
      move the camera around the world, draw the level map, display a map, MAP resource, scroll a tilemap,
      level several screens long, scroll in all directions, start the level at a scroll position, initial camera position,
      auto-scrolling level, scroll the map diagonally, teleport the camera, pan across a wide picture,
      scroll a large level horizontally`,
    "loop-a-background-for-ever": `repeat a pattern over the background`,
    "collision-with-the-tiles-of-a-map": `
      collision map, collision array, solid tiles, check whether a tile is solid, background collision, level collision,
      tile-based collision, tilemap collision, collide with the map, collide with the background, collision with the ground,
      collision with level geometry, collision data, collision with the floor, is there a wall at a position,
      walkable tiles, check a point against the collision map`,
    "parallax-and-line-scrolling": `
      parallax background, layers scroll at different speeds, background scrolls slower than the foreground,
      multi-layer parallax, distant scenery moves slower, mountains move slower, clouds move at different speeds,
      sense of depth, plane B slower than plane A, more than two parallax layers, strips scroll at different rates,
      far background at half speed, parallax scrolling, Shadow of the Beast, sky stays still while the ground scrolls,
      static sky, vertical parallax, two-layer parallax, floor and ceiling move at different rates`,
    "split-the-screen-for-two-players": `two views at once`,
    "draw-text-and-numbers-on-screen-in-a-hud": `
      print text, write a string to the screen, display a message, show text, write text, draw a string,
      put words on the screen, output text, print on the screen, text at a position, text on the window plane,
      text on top of the background, put a label on the screen, show GAME OVER, caption`,
    "show-a-dialogue-box-with-a-typewriter": `
      text letter by letter, one character at a time, RPG text box, NPC dialogue, typewriter effect, speech box,
      speech bubble, message box, talk to a villager, talk to an NPC, text appears gradually, reveal text slowly,
      read a sign, visual novel`,
    "make-a-pause-menu": `pause screen`,
    "centre-text-in-a-variable-width-font": `
      centre text, text in the middle of the screen, centred title, write GAME OVER in the centre`,
    "script-a-cutscene": `intro sequence, story scene`,
    "fade-the-screen-to-black-and-back-in": `
      fade in, fade out, fade to black, fade from black, fade the screen, fade in at the start of a level,
      fade out at the end of a level, gradually darken, palette fade, wait for a fade to finish, fade is finished,
      screen slowly goes black, fade a picture in, fade in the title`,
    "palette-cycling-or-color-cycling": `
      rotate palette colours, palette animation, animated waterfall, glowing lava, colour rotation, cycle colours,
      animate water with the palette, animate colours, shift palette entries, shimmering, pulsing colours, rainbow effect,
      colour animation`,
    "change-a-colour-in-the-middle-of-the-screen": `
      change palette mid-frame, mid-screen palette swap, change colours halfway down the screen,
      different palette for part of the screen, palette split, change the palette on a scanline, hblank palette swap`,
    "play-music-and-sound-effects": `
      play a sound, play background music, add sound to my game, play a sound effect, play a sample, play a VGM file,
      play a WAV file, start a song, jump sound, start the music, play a song, add music, add audio,
      play a sound when something happens, trigger a sound effect, sound on a button press, coin sound, shooting sound,
      explosion sound, play SFX over the music, play a PCM sample with the music, title screen music, play an XGM file,
      make a noise, sound when the player is hurt, first sound, music in the background, play audio, sound test`,
    "play-a-sound-quietly-or-from-the-left-or-right": `
      stereo panning, left speaker, right speaker, pan a sound, positional audio`,
    "halve-the-size-of-a-sample": `voice clip is too big, samples take too much ROM`,
    "play-a-jingle-and-then-resume-the-music": `
      fanfare, victory tune, 1-up, interrupt the music, short tune, level clear music, power-up music,
      go back to the previous song`,
    "speed-up-the-music-when-time-runs-out": `faster music, hurry up`,
    "follow-the-beat-or-count-the-musics-loops": `sync to the music, rhythm game`,
    "check-whether-two-sprites-collide": `
      sprite collision, collision between sprites, player touches an enemy, bullet hits an enemy, bounding box collision,
      AABB, rectangles overlap, pick up a coin, collect an item, two boxes intersect, hit detection, hit test,
      detect a collision, do two objects touch, box collision, rectangle collision, player and enemy collision,
      hitbox overlap, sprite touches another sprite, collide with an item, hit by an enemy, test for overlap,
      simple collision`,
    "move-by-less-than-a-pixel-with-gravity": `
      sub-pixel movement, smooth movement, acceleration, friction, velocity, fractional speed, physics,
      half a pixel per frame, slower than one pixel per frame, sub-pixel position, inertia, momentum, decelerate,
      move slowly, move at 1.5 pixels, jittery movement, fixed-point position`,
    "get-a-random-number": `
      random number generator, rand, random range, seed, dice, random value between two numbers, random position,
      randomness, seed the generator, same random numbers every time, pick at random, shuffle, probability, RNG,
      random enemy type, random drop, random direction, roll`,
    "save-a-high-score-to-sram": `
      high score table, keep after power off, persist high scores, remember the best score, survive a power cycle, hiscore,
      leaderboard, top ten scores`,
    "run-at-the-same-speed-on-pal-and-ntsc": `
      detect PAL or NTSC, 50 Hz or 60 Hz, game is slower on PAL, delta time, is the console 50 Hz, check for PAL,
      detect the refresh rate, support both PAL and NTSC, frame-rate independent, European console runs slower,
      music is slower on PAL, test in PAL mode, emulate a European console, too fast on NTSC, SYS_isNTSC, IS_PAL_SYSTEM`,
    "print-debug-text-to-the-emulators-log": `
      debug print, printf debugging, log a variable, print to the console, debug output, debug message, KLog, kprintf,
      log to the emulator, logging, trace messages, KMod log, KDebug, print to the terminal, debug console, println,
      print a value for debugging, assert`,
    "find-out-why-a-game-is-slow": `
      game lags, slowdown with many sprites, frame rate drops, stutter, game runs slowly, game chugs, choppy, jerky,
      low frame rate, dropping frames, slows down when a lot is on screen, performance problem, sluggish, runs at 30 fps,
      too many enemies slow the game, missed frames, frame skips, why is it slow, scrolling stutters,
      frame drops while scrolling, game runs at half speed`,
    "fix-an-out-of-vram-error": `
      run out of VRAM, not enough VRAM, VRAM is full, too many tiles, tile allocation fails, save VRAM,
      tileset does not fit in VRAM, graphics do not fit in video memory, image has too many tiles, ran out of tiles,
      no room for sprites, VRAM overflow, use less VRAM`,
    "compress-tiles-to-save-rom": `
      compress graphics, compression, reduce ROM size, make the ROM smaller, decompress, unpack, shrink graphics,
      take less cartridge space, compress images, compress maps, compression formats, LZ4W, APLIB, save ROM space,
      ROM is too big, pack data, smaller build, decompression speed, does compression slow loading, best compression`,
    "set-the-games-title-and-region-in-the-rom-header": `
      edit the ROM header, change the game's name, game title, copyright, serial number, ROM name,
      title shown in the emulator, rename my game, header information, author name, product code, region in the header,
      rom_head.c, version number in the ROM`,
  },
  "guide/rust": {
    "what-is-available": `standard library, no_std, collections, std, which parts of Rust work, traits and iterators`,
    "which-integer-types-are-fast": `
      int size, u8 u16 u32 speed, s16, 16-bit or 32-bit, slow division, slow multiplication, modulo, bounds checks,
      should I use u8 or u16 or u32, fastest integer type, data types, integer overflow, is division slow, 64-bit integers,
      divide quickly`,
    "using-crates-from-cratesio": `
      third-party libraries, external dependencies, use crates, add a dependency, cargo add, Rust libraries, HashMap,
      bit flags`,
    "differences-between-the-host-and-the-console": `endianness`,
  },
  "guide/shooter": {
    "storm-petrel": `shoot 'em up example, shmup, make a shooter, space shooter, horizontal shooter`,
  },
  "guide/tutorial": {
    "tutorial-a-platform-game": `
      beginner tutorial, first game, platformer tutorial, make a platformer, side-scroller, step by step, learn,
      where to begin, walkthrough, how to make a game, guide for beginners, Mario-style game, Sonic-style game, start here,
      learn by example`,
    "step-4-write-the-rules": `stomp on enemies, jump on an enemy's head, collect pickups, respawn the player`,
  },
  "internals/linker": {
    "the-script-language": `custom linker script`,
  },
  "reference/assembly": {
    "assembly": `68000 assembly, write assembler code, put 68k asm in my game, mix assembly and Rust, optimise in assembly`,
    "inline-assembly-with-asm": `inline asm`,
    "whole-functions-and-s-files-with-global_asm": `include an assembly file, call an assembly routine`,
  },
  "reference/asset-colours": {
    "colours-and-scenes": `
      which palette line does an asset get, assign palettes, decide which palette an image goes into,
      automatic palette allocation, manage palettes`,
    "scenes": `
      share a palette between sprites and backgrounds, run out of palettes, sprites share one palette, not enough palettes,
      colours do not fit`,
    "art-made-for-the-console-or-sgdk": `
      reuse art from an SGDK project as it is, use my SGDK sprites, priority bit in the PNG`,
    "keys": `
      force a palette line, keep the palette order, choose the palette for a sprite, palette slot of an image,
      put an image in PAL1, fixed palette indexes, palette is reordered, stop reordering my palette`,
    "named-palettes-and-palette-files": `PALETTE resource, pal file, load a palette from a file, palette from a PNG`,
  },
  "reference/assets": {
    "assets": `assets.toml, asset manifest, asset pipeline`,
    "commands": `
      preview assets, convert an image, how many tiles does my image use, tile count of an asset, size of each asset`,
    "spritesname": `SPRITE resource, sprite collider`,
    "animations": `define animations, ping-pong, reverse animation, different time for each frame`,
    "aseprite-files": `import Aseprite, Aseprite tags, ase file, import from Aseprite`,
    "maps-that-share-a-tileset": `share tiles between levels, same tileset for several stages`,
    "fontsname": `TrueType, TTF, BDF`,
    "dataname": `custom converter, custom resource type`,
    "limits": `maximum image size, limit on animations, maximum number of frames`,
  },
  "reference/big-roms": {
    "roms-over-4-mib-bank-switching-and-the-ssf2-mapper": `
      ROM larger than 4 MB, bank switching, mapper, far data, 32 megabit, game bigger than 4 megs, over 4 MB,
      enable bank switching, bankswitch, 8 MB ROM, exceed the ROM limit, SSF2`,
  },
  "reference/canvas": {
    "3d-vectors-rotation-and-projection": `3D graphics, 3D cube, wireframe, matrix, perspective`,
  },
  "reference/cli": {
    "the-cargo-mega-command": `command line, list of commands, subcommands, cargo check, clippy`,
    "flags": `
      watch mode, hot reload, rebuild automatically, see the generated assembly, disassembly, listing, headless,
      reload when files change, look at the compiler's output, see the assembly that the compiler made, emit asm`,
    "a-games-manifest": `ROM header fields, Cargo.toml settings`,
  },
  "reference/collisions": {
    "collision-detection": `collision library`,
    "shapes-and-hitboxes": `
      circle collision, polygon collision, point in a rectangle, define a hitbox, circle against circle, rectangle type,
      is a point inside a box, line intersection`,
    "hits-and-contacts": `which side was hit, collision direction, collision normal, penetration depth`,
    "sliding-and-bouncing": `
      bounce a ball, Pong, Breakout, collision response, push out, ball bounces off the paddle, ricochet,
      reflect off a wall, separate overlapping objects, push objects apart, stop two enemies overlapping,
      objects must not pass through each other`,
    "keeping-objects-inside-bounds": `
      keep the player on screen, screen edges, screen boundaries, keep the player inside the screen,
      stop at the edge of the screen, clamp a position, bounce off the screen edges`,
    "the-broad-phase": `
      many collision checks, collisions are slow, spatial partitioning, optimise collisions,
      check many bullets against many enemies, efficient collision, collision grid, lots of collisions`,
  },
  "reference/console": {
    "the-console": `hello world`,
    "example-programs": `
      sample projects, sample code, demos, examples, example game to look at, run the examples, example code,
      SGDK's sample folder`,
    "start-up-and-the-reset-button": `
      boot code, sega.s, initialisation, initialise the VDP, do I need to call init, what happens at boot, power-on`,
    "the-consoles-region": `
      detect the region, Japanese or overseas console, version register, find out the console's region, which country,
      domestic or export, read the hardware version register`,
    "large-values-and-global-state": `big array, large buffer`,
    "panics-and-crashes": `assert, abort with an error message, unwrap, error handling, SYS_die`,
    "interrupts": `
      disable interrupts, critical section, volatile, share data with an interrupt, mask interrupts,
      interrupt-safe variable, global shared with an interrupt, race condition`,
  },
  "reference/console-tests": {
    "screenshot-tests": `regression tests, golden image`,
  },
  "reference/debugging": {
    "crashes": `
      game crashes, red screen, panic, stack trace, backtrace, crash handler, find where my game crashed,
      red screen with registers, crash dump, index out of bounds, read the crash screen, random crash, game resets itself,
      panic location, where did it panic`,
    "gdb": `attach GDB, remote debugging`,
    "the-elf": `symbol file, debug symbols, map file`,
  },
  "reference/dialogue": {
    "text-boxes-dialogue-and-menus": `user interface, GUI`,
    "proportional-fonts": `variable-width font, VWF`,
    "nine-slice-boxes": `window frame, pop-up, border`,
    "dialogue-with-a-typewriter-pages-and-choices": `
      yes or no choice, conversation, text speed, branching dialogue, yes/no prompt, ask the player a question,
      dialogue options, multi-page text, dialogue system, NPC asks a question, portrait beside the dialogue,
      blip for each letter, skip text, next page`,
    "menus-with-a-cursor-and-key-repeat": `
      main menu, options menu, menu selection, move a cursor, select an option, level select, inventory, make a menu,
      title menu, menu navigation with the d-pad, highlight the selected item, level select screen, settings screen,
      character select, name entry, shop, list of choices, enter initials, start menu, input a name`,
  },
  "reference/engine": {
    "the-engine": `game engine, entity system, game objects, actors`,
    "how-many-entities-fit-in-a-frame": `how many enemies, maximum objects`,
    "entities-and-blueprints": `remove enemies that leave the screen, create an entity, entity data`,
    "sleep": `off-screen enemies, deactivate distant enemies, activate enemies when they come on screen`,
    "children-bosses-of-many-parts": `multi-part boss, attach a sprite to another, parent and child`,
    "hits-between-entities": `
      attack hitbox, hurtbox, sword attack, take damage, melee, give my sword a hitbox, punch hits an enemy,
      collision layers, collision groups`,
    "fast-shots": `bullets go through thin walls, tunnelling`,
    "projectiles-bullets-by-the-hundred": `
      bullet hell, many bullets, lots of bullets without slowdown, hundreds of bullets, danmaku,
      cheapest way to draw many bullets`,
    "particles": `explosion, sparks, particle effects, smoke, dust, debris, explosion when something dies`,
    "the-camera": `camera dead zone, look ahead`,
    "the-debug-view": `show hitboxes, debug overlay, CPU meter, draw hitboxes for debugging, visualise collision boxes`,
  },
  "reference/flashing": {
    "flashing-a-cartridge": `
      flash cart, put the game on a cartridge, EverDrive, make a physical cartridge, upload over USB,
      flash my game to a real cart, copy to an EverDrive, load onto the console, burn a cartridge, manufacture cartridges,
      flashcart, get my ROM onto a cartridge`,
    "reading-a-cartridge": `dump a cartridge, back up a save from the cart`,
    "eproms": `burn an EPROM, byte swap, repro`,
  },
  "reference/frames": {
    "frames-dma-and-vram": `what does commit do`,
    "when-changes-reach-the-screen": `tearing, changes show a frame late`,
    "the-budget": `
      DMA limit, DMA bandwidth, bytes per frame, how many tiles can be uploaded per frame, DMA overflow, DMA queue is full,
      how much can I DMA in one frame, transfer limit per vblank, too much DMA, VblankFull, vblank overrun`,
    "queueing-a-dma-transfer": `
      DMA queue, do a DMA transfer, copy data to VRAM, update tiles during the game, use DMA to upload tiles, DMA to VRAM,
      transfer in the next vblank, DMA or CPU transfer, DMA fill, DMA copy`,
    "vram-for-tiles": `
      VRAM management, allocate VRAM, free VRAM left, TILE_USER_INDEX, VRAM fragmentation, how is VRAM allocated,
      choose a tile index, where tiles go in VRAM, reserve tiles, VRAM address of an image, manual VRAM allocation`,
    "scenes": `
      turn the display off, disable the screen while loading, load everything for a level, blank the display, fast loading,
      screen off while loading, make the screen black instantly`,
  },
  "reference/heap": {
    "the-heap": `
      malloc, dynamic memory allocation, allocate memory, allocator, Vec, Box, String, allocate dynamically,
      free memory that I allocated, use Vec and String, new and delete, out of memory, heap size, malloc and free`,
  },
  "reference/input": {
    "input": `controls, controller input, joypad, hot plug a controller, unplug`,
    "reading-joypad-buttons": `
      read the controller, read input, check whether a button is pressed, button held down, button state,
      joypad event handler, input callback, is button A down, state of all the buttons, poll the joypad, button constants,
      detect a button press, Start button, is a controller connected, remap buttons, handle input, reconfigure the controls,
      configure buttons, button mapping, pad example, any button`,
    "key-repeat": `
      autofire, auto-repeat, turbo, rapid fire while holding a button, menu scrolls too fast while holding down`,
    "multitaps-for-more-than-two-players": `
      four players, Team Player, 4 Way Play, four people playing at once, 4-player adapter, three or more players,
      eight players`,
    "the-mouse": `Mega Mouse, pointer`,
    "light-guns-the-menacer-and-the-justifier": `lightgun game, zapper, shoot at the screen`,
  },
  "reference/languages": {
    "languages-and-translation": `
      localisation, multiple languages, translate, i18n, French and English, Spanish, Portuguese, German,
      language selection, string table`,
  },
  "reference/levels": {
    "walls-and-tile-collision": `
      slopes, ramps, collision layer, sloped ground, hills, angled terrain, mark tiles as solid in Tiled,
      slopes in a platformer`,
    "one-way-platforms": `
      jump-through platforms, drop through, platform you can jump up through, semi-solid platform, pass-through platform`,
    "storeys": `bridge over a path, several floors`,
    "triggers": `
      trigger zone, level exit, checkpoint, enter an area, warp, something happens when the player reaches the exit, goal,
      teleporter, door to another room, event zone, player is inside a region of the map`,
  },
  "reference/linking-c": {
    "linking-c-and-assembly": `
      FFI, link an object file, static library, extern C, link a library compiled with GCC, compile C files, .a archive`,
  },
  "reference/math": {
    "numbers-and-vectors": `maths library, maths functions`,
    "fixed-point-numbers-fix16-fix32-and-their-fast-forms": `
      fixed-point maths, multiply fixed-point numbers, convert fix16 to int, square root, rounding, lerp, fix32 to int,
      int to fix16, divide fixed-point, print a fix16, sqrt, absolute value, fix16 range, precision, fix16 or fix32,
      round a number, floor, interpolate between two values`,
    "angles-sine-and-cosine": `
      trigonometry, sine table, sin and cos, atan2, angle between two points, move in a circle, move at an angle,
      cosine lookup table, angle to the enemy, direction to a target, circular motion, orbit, degrees, bob up and down,
      sinFix16, velocity from an angle, object goes in a circle, circular path, wave motion, spread of bullets,
      rotate a point, sine wave movement`,
    "vectors-and-distances": `
      distance between two points, normalise a vector, 2D vector, how far is the enemy from the player, length of a vector,
      within range, dot product, same speed diagonally, is the player near an NPC, proximity, closest enemy, rotate a vector`,
  },
  "reference/palettes": {
    "palettes-and-fades": `set a palette colour, how palettes work, palette index`,
    "palette-fades": `
      fade to white, fade one palette, cross-fade to another palette, asynchronous fade, partial fade,
      fade only some colours, fade one palette line, fade without blocking, fade speed, fade everything except the HUD,
      darken one palette gradually, fade from one palette into another, cancel a fade, VDP_fadeOut, VDP_fadeIn,
      fade only the background, keep the sprites lit`,
    "shadow-and-highlight": `hilight, shadow mode, enable shadow and highlight, S/H mode`,
  },
  "reference/performance": {
    "performance": `benchmarks`,
    "build-times": `compile time, slow build, how long does compiling take`,
  },
  "reference/planes": {
    "drawing-images-and-cells": `
      draw part of an image, flip a tile, fill a rectangle with tiles, tile attributes, draw an image at a position,
      draw a section of an image, crop an image, fill an area with one tile, mirror a background tile, flip an image,
      set a tile's palette, TILE_ATTR_FULL, draw an image with priority, region of a tilemap, VDP_setTileMap,
      VDP_setTileMapData, VDP_setTileMapDataRect, VDP_setTileMapRow, VDP_setTileMapColumn, VDP_setMap,
      VDP_fillTileMapRectInc`,
    "scrolling-a-large-map": `
      two maps on two planes, foreground map and background map, jump the camera to another part of the map`,
    "maps-with-more-tiles-than-vram": `
      tile streaming, more than 2048 tiles, stream tiles while scrolling, level has too many unique tiles,
      load tiles on the fly`,
  },
  "reference/profile": {
    "profiling": `
      profiler, find the bottleneck, count cycles, time a function, how long does my code take, profile my code, hot spots,
      slowest function, CPU hog, benchmark my code, time one piece of code, cycle count of a routine`,
  },
  "reference/raster": {
    "raster-effects": `scanline effects, mid-frame effects, H-int effects, demoscene tricks`,
    "vertical-scroll-by-line": `stretch the background, water reflection, mirror effect`,
    "a-colour-by-line": `
      gradient sky, background gradient, copper bars, raster bars, more than 64 colours, different colour on each scanline,
      sunset sky, extra colours on screen, rainbow bars, colour bars`,
    "a-water-line": `
      underwater palette, water level as in Sonic, CRAM dots, Labyrinth Zone, underwater colours,
      dots on screen when colours change, waterline palette, swap palettes below the waterline`,
    "the-window-on-two-edges": `HUD at top and bottom, letterbox`,
    "h-interrupt-handlers": `H-int counter, interrupt every few lines`,
    "the-low-level-vdp-layer": `
      HV counter, current scanline, V counter, read VRAM, VDP status, which line is being drawn, beam position,
      am I in vblank, read from the VDP, read CRAM, read VSRAM`,
  },
  "reference/rebuilds": {
    "rebuilds": `incremental build, rebuild after editing a PNG`,
  },
  "reference/saves": {
    "saves": `
      SRAM, write to SRAM, read from SRAM, enable SRAM, battery backup, persistent data, turn on SRAM, use SRAM, save data,
      battery save, SRAM header, non-volatile memory, FRAM, console is switched off during a save, power loss`,
    "save-errors": `corrupted save, save checksum, cartridge has no battery, no SRAM, is SRAM present, SRAM is not working`,
    "save-slots": `
      several save files, save size, how much can be saved, three save slots, save capacity, how much data can I save,
      SRAM size, multiple profiles`,
    "changing-a-save": `save versioning, migrate old saves, add a field, will old saves break`,
    "the-time-that-a-save-takes": `how long does saving take`,
    "saves-in-the-emulator": `
      where is the save file, save does not persist, srm file, SRAM is not kept by the emulator, save is lost,
      save file location`,
  },
  "reference/scripts": {
    "scripts-and-cutscenes": `
      coroutines, async, multitasking, threads, tasks, sequence of events, enemy waves, scripted events, timed sequence,
      run things in parallel, background task, TSK_userSet, TSK_userYield`,
    "waiting-for-a-time-a-button-or-a-condition": `
      tween, easing, interpolate, smoothly move from one value to another, ease in and out`,
  },
  "reference/scrolling": {
    "line-scroll-row-scroll-and-column-scroll": `
      per-line scrolling, scroll each scanline, scroll by tile row, scroll columns, scrolling mode,
      scroll part of the screen, line scrolling floor as in Street Fighter 2, row scrolling, column scrolling,
      per-tile scrolling, H-scroll table, cell scroll, linescroll, tilt the background, perspective floor,
      scroll only half of the screen, scroll only the bottom, scroll a band, scroll some rows, split scrolling,
      tile scrolling, scroll individual lines, left column glitch`,
    "the-window": `
      window plane, window position, window at the bottom, use the window layer, enable the window, window size, side panel`,
  },
  "reference/size": {
    "size-and-stack": `what takes up space, what is using the cartridge space`,
    "the-stack": `stack size, stack usage, recursion`,
    "stack-overflow": `large struct overflows the stack, increase the stack`,
  },
  "reference/sound": {
    "music-and-sound-effects": `
      XGM driver, XGM2, audio system, sound driver, which sound driver does it use, how sound works, XGM or XGM2,
      update audio each frame, do I call anything each frame for sound, initialise the sound driver, initialise the Z80`,
    "playing-pausing-and-fading-music": `
      stop the music, pause the music, fade out the music, change the song, switch tracks, different music for each level,
      pause a song and continue later, resume the music, restart the song, music fades away, fade in the music,
      cross-fade songs, turn the music off, boss music starts, change the music for a boss, two songs at once,
      which song is playing, stop the music at game over, music fade-out, XGM_stopPlay, XGM_pausePlay, XGM_resumePlay,
      XGM_isPlaying, XGM2_fadeIn`,
    "the-songs-tempo": `music speed, music plays too fast or slow, change the tempo, slow the music down, BPM`,
    "sound-effects-and-their-priorities": `
      stop a sound effect, sound priority, PCM channels, stop all sound effects, choose the channel for a sound,
      important sounds take priority, cancel a sample, one sound must not interrupt another, voice clip gets interrupted,
      XGM_stopPlayPCM, XGM_isPlayingPCM, SND_startPlay_PCM`,
    "looping-effects": `
      loop a sound effect, loop a sample, continuous engine sound, repeating sound, ambient sound, siren,
      make a sound effect repeat`,
    "an-effects-pitch-volume-and-pan": `change the pitch, sound effect volume, pitch a sample up or down, vary the pitch`,
    "channels-that-a-game-writes-itself": `
      YM2612 registers, play a PSG tone, program the FM chip, play a note, write to the YM2612 directly,
      write to the PSG directly, generate a tone, FM synthesis from code, square wave, noise channel, SN76489`,
    "a-sound-driver-of-the-games-own": `Z80 code, load a Z80 program, program the Z80, Z80 RAM, request the Z80 bus`,
    "vgm-files-from-furnace-and-deflemask": `
      import a Furnace tune, export from DefleMask, VGM is refused, VGZ, VGM sounds different from the tracker,
      song sounds wrong, wrong pitch, missing notes, convert VGZ to VGM, music is out of tune`,
    "wav-files": `how much ROM do samples take, sample size`,
    "limits": `longest sample, longest song`,
  },
  "reference/split-screen": {
    "split-screen": `two-player split screen, versus mode, two cameras, Sonic 2 two-player mode, viewport for each player`,
    "interlace-mode-2": `interlaced, double resolution, 448 lines`,
  },
  "reference/sprites": {
    "position-flips-and-metasprites": `
      sprite origin, anchor point, sprite coordinates, sprite hotspot, pivot, centre of a sprite,
      sprite is offset from where I draw it, feet sink into the ground`,
    "animation": `sprite animation, play an animation backwards, reverse an animation, how animations work`,
    "shared-or-streamed-tiles": `
      sprites use too much VRAM, stream sprite frames, preload all frames, sprite with many frames does not fit,
      sprite VRAM usage, upload sprite tiles each frame, upload only the current frame`,
    "depth-sorting": `sort sprites by Y, z-order, beat 'em up depth, order sprites by y position, y-sort, isometric depth`,
    "sprite-limits-and-flicker": `detect sprite overflow, count the sprites in use`,
    "the-vdps-collision-flag": `pixel-perfect collision, hardware collision`,
    "masking-sprites-behind-a-bar": `sprite mask, clip sprites, hide sprites behind the HUD`,
    "raw-hardware-sprites": `
      sprite attribute table, SAT, low-level sprites, sprites without the sprite engine, sprite from tiles I generated,
      VDP sprites, manage the sprite table myself, sprite links`,
    "what-sprites-cost": `sprite performance`,
  },
  "reference/text": {
    "text": `draw text`,
    "text-that-appears-with-the-commit": `text flickers, text tears`,
    "fonts": `built-in font, default font`,
    "text-on-a-background-colour": `
      opaque text background, box behind the text, black behind letters, transparent text background`,
  },
  "reference/tiled": {
    "tiled-maps": `isometric map, supported Tiled features, 16x16 tiles, metatiles`,
    "layers-and-planes": `Tiled layer to plane A or B`,
    "custom-properties-and-classes": `read object properties, tile properties`,
  },
  "reference/verify": {
    "verifying-a-rom": `hardware compatibility check, validate a ROM, check an SGDK ROM for hardware problems`,
    "uninitialised-ram": `uninitialised memory`,
  },
};
