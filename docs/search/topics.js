// What readers call each section, beside its heading: by page, then by the heading's anchor, with commas between phrases.

const TOPICS = {
  "guide/install": {
    "installing":
      "install cargo-mega, set up the toolchain, download, requirements, prerequisites, dependencies, Rust version, GDK environment variable, development environment, cross compiler, continuous integration",
    "shell-completions": "tab completion",
  },
  "guide/hardware": {
    "the-hardware": "hardware overview, specs, console architecture, glossary, beginner",
    "the-68000": "CPU speed, clock MHz, how much RAM does the console have, cycles per frame, processor",
    "the-vdp": "what is the VDP, graphics chip, H40 H32",
    "vram": "what is VRAM, VRAM size, VRAM layout",
    "tiles": "what is a tile, tile size, tile format, bytes per tile",
    "cram": "what is CRAM, how many palettes, colours per palette, PAL0 PAL1 PAL2 PAL3, colour depth",
    "planes-and-nametables":
      "priority bit, layer order, high priority low priority, how many background layers, what is a nametable",
    "scrolling-and-vsram": "what is VSRAM",
    "sprites-and-metasprites": "what is a metasprite, hardware sprite sizes",
    "scanlines-and-vblank": "what is vblank, difference between PAL and NTSC, hblank",
    "dma": "what is DMA",
    "the-z80-and-the-sound-chips": "sound hardware, how many sound channels, what is the Z80",
    "the-cartridge": "TMSS, licensed by Sega screen",
  },
  "guide/tutorial": {
    "tutorial-a-platform-game":
      "beginner tutorial, first game, platformer tutorial, make a platformer, side-scroller, step by step, learn, where to begin",
  },
  "guide/recipes": {
    "wait-for-vblank-or-vsync": "wait for the next frame, vertical blank, sync to 60 fps, VDP_waitVSync, SYS_doVBlankProcess",
    "draw-a-background-image":
      "load a background, display an image, show a picture, PNG as background, static background, full-screen image, VDP_drawImage",
    "move-flip-and-animate-a-sprite": "move a sprite, walking animation, move a character, sprite from a PNG, animated sprite",
    "scroll-a-big-level-map-with-a-camera": "scrolling level, side-scrolling, load a map, load a tilemap",
    "collision-with-the-tiles-of-a-map":
      "collision map, collision array, solid tiles, check whether a tile is solid, background collision, level collision",
    "parallax-and-line-scrolling":
      "parallax background, layers scroll at different speeds, background scrolls slower than the foreground, multi-layer parallax",
    "draw-text-and-numbers-on-screen-in-a-hud": "print text, write a string to the screen, display a message, show text",
    "show-a-dialogue-box-with-a-typewriter": "text letter by letter, one character at a time, RPG text box, NPC dialogue",
    "make-a-pause-menu": "pause screen",
    "centre-text-in-a-variable-width-font": "centre text",
    "script-a-cutscene": "intro sequence, story scene",
    "fade-the-screen-to-black-and-back-in": "fade in, fade out, fade to black, fade from black",
    "palette-cycling-or-color-cycling":
      "rotate palette colours, palette animation, animated waterfall, glowing lava, colour rotation",
    "change-a-colour-in-the-middle-of-the-screen": "change palette mid-frame, mid-screen palette swap",
    "play-music-and-sound-effects":
      "play a sound, play background music, add sound to my game, play a sound effect, play a sample, play a VGM file, play a WAV file, start a song, jump sound",
    "play-a-sound-quietly-or-from-the-left-or-right": "stereo panning, left speaker, right speaker",
    "play-a-jingle-and-then-resume-the-music": "fanfare, victory tune, 1-up, interrupt the music",
    "speed-up-the-music-when-time-runs-out": "faster music, hurry up",
    "follow-the-beat-or-count-the-musics-loops": "sync to the music, rhythm game",
    "check-whether-two-sprites-collide":
      "sprite collision, collision between sprites, player touches an enemy, bullet hits an enemy, bounding box collision, AABB, rectangles overlap, pick up a coin, collect an item",
    "move-by-less-than-a-pixel-with-gravity":
      "sub-pixel movement, smooth movement, acceleration, friction, velocity, fractional speed, physics",
    "get-a-random-number": "random number generator, rand, random range, seed, dice",
    "save-a-high-score-to-sram": "high score table, keep after power off",
    "run-at-the-same-speed-on-pal-and-ntsc": "detect PAL or NTSC, 50 Hz or 60 Hz, game is slower on PAL, delta time",
    "print-debug-text-to-the-emulators-log":
      "debug print, printf debugging, log a variable, print to the console, debug output, debug message, KLog, kprintf",
    "find-out-why-a-game-is-slow": "game lags, slowdown with many sprites, frame rate drops, stutter, game runs slowly",
    "fix-an-out-of-vram-error":
      "run out of VRAM, not enough VRAM, VRAM is full, too many tiles, tile allocation fails, save VRAM",
    "compress-tiles-to-save-rom": "compress graphics, compression, reduce ROM size, make the ROM smaller, decompress, unpack",
    "set-the-games-title-and-region-in-the-rom-header":
      "edit the ROM header, change the game's name, game title, copyright, serial number",
  },
  "guide/questions": {
    "how-do-i-set-up-a-new-project-and-get-started":
      "create a project, start a new game, project template, getting started, project structure, quick start",
    "do-i-need-to-know-rust-can-i-write-my-game-in-c-or-c": "programming language, never used Rust",
    "where-do-my-resources-go-what-replaces-rescomp-and-resourcesres":
      "res folder, resource file, add assets, resource compiler, resources.h, add an image to the project",
    "how-do-i-compile-my-project-to-a-rom-or-a-bin-file":
      "build the ROM, output file, rom.bin, where is the ROM, makefile, fix the checksum, export the game",
    "is-there-a-debug-build-and-a-release-build-how-do-i-clean": "clean build, optimisation level, compiler flags",
    "how-do-i-update-to-a-newer-version": "upgrade the tool, upgrade the library",
    "which-emulator-should-i-use-to-test-my-game":
      "run the ROM in an emulator, launch the game, best emulator, Gens KMod, Kega Fusion, RetroArch, MiSTer",
    "which-keys-does-the-emulator-use-can-i-look-at-vram-in-it":
      "emulator controls, keyboard mapping, VRAM viewer, tile viewer, plane viewer, inspect VRAM, take a screenshot",
    "does-it-work-on-windows-macos-or-linux-do-i-need-java-or-docker": "operating system, Mac, Ubuntu, WSL",
    "can-i-use-vs-code-or-another-ide":
      "Visual Studio Code, CodeBlocks, CLion, Eclipse, editor set-up, autocomplete, IntelliSense",
    "how-do-i-split-my-code-into-several-source-files": "multiple files, organise code, header files, include",
    "how-do-i-test-on-real-hardware-will-it-work-on-a-real-mega-drive-or-genesis":
      "works in the emulator but not on real hardware, real console, black screen on hardware, original hardware",
    "how-do-i-step-through-my-code-with-breakpoints-and-inspect-variables":
      "debug my game, debugger, set a breakpoint, watch a variable",
    "what-does-an-address-error-an-illegal-instruction-or-another-exception-mean":
      "bus error, unaligned access, exception screen",
    "how-do-i-write-unit-tests-for-my-game": "automated tests, test game logic",
    "can-i-keep-my-existing-c-code-and-call-c-functions-from-rust": "mix C and Rust, reuse C code, C library, use SGDK functions",
    "how-fast-is-it-compared-to-sgdk-is-rust-slower-than-c":
      "speed against SGDK, Rust overhead, why use this instead of SGDK, faster than SGDK",
    "how-do-i-lock-the-region-or-name-my-game": "region lock, region free, region code",
    "can-i-sell-my-game-what-is-the-licence":
      "commercial game, royalties, open source, boot logo, SGDK logo, Sega logo at start-up",
    "is-the-sega-cd-the-32x-the-master-system-msu-md-or-md-supported": "Mega CD, CD audio, Game Gear, SMS, other consoles",
    "is-there-networking-online-play-a-link-cable-or-a-serial-port": "MegaWiFi, internet, UART, modem",
    "how-do-i-show-a-sprite-on-screen-and-set-its-position":
      "add a sprite, create a sprite, draw a sprite, load a sprite, sprite position, sprite engine, initialise sprites, display a character",
    "how-do-i-mirror-my-character-to-face-left-or-right":
      "flip a sprite, flip horizontally, flip vertically, face the other way, turn around, upside down",
    "how-do-i-lay-out-a-sprite-sheet": "sprite sheet format, import a sprite sheet, frame size, define a sprite",
    "how-do-i-animate-the-player-with-idle-walk-and-attack-animations":
      "change animation, switch animation, set the animation, play an animation, pause an animation, stop an animation",
    "why-is-my-sprite-not-showing": "sprite is invisible, sprite does not appear, can't see my sprite, missing sprite",
    "what-happens-to-a-sprite-that-goes-off-screen":
      "sprite wraps around, sprite culling, outside the screen, negative coordinates",
    "how-do-i-hide-a-sprite-or-delete-it-when-an-enemy-dies":
      "remove a sprite, destroy a sprite, release a sprite, free a sprite, make a sprite invisible, sprite visibility, clear all sprites",
    "how-do-i-make-one-sprite-appear-in-front-of-another": "sprite draw order, sprite on top, overlapping sprites, sprite depth",
    "how-do-i-put-a-sprite-behind-or-in-front-of-the-background-tiles":
      "sprite priority, walk behind a tree, foreground covers the player, sprite under the foreground, tile priority, sprite above the background",
    "how-do-i-change-a-sprites-animation-speed":
      "animation is too fast, slow down an animation, frame duration, frame delay, animation timing",
    "how-do-i-select-a-specific-frame-of-a-sprite": "set the frame manually, choose a frame, show one frame",
    "how-do-i-play-an-animation-once-and-know-when-it-has-finished":
      "animation ends, animation is done, last frame, stop looping, one-shot animation, non-looping animation",
    "how-do-i-restart-an-animation-or-act-on-one-of-its-frames":
      "reset an animation, current frame, frame change callback, animation event",
    "how-do-i-swap-a-sprites-graphics-for-another-sheet-or-get-its-width-and-height":
      "change a sprite's image, change the sprite definition, sprite dimensions",
    "how-do-i-give-the-same-sprite-a-different-palette-for-color-swapping":
      "palette swap, recolour an enemy, change a sprite's palette, player 2 colours, change a sprite's colour",
    "can-many-enemies-or-bullets-share-the-same-sprite-tiles":
      "reuse tiles between sprites, multiple instances of a sprite, identical enemies, duplicate sprites",
    "what-is-the-maximum-size-of-a-sprite-can-i-have-a-big-boss": "large sprite, sprite bigger than 32x32, 64x64 sprite",
    "how-many-sprites-can-be-on-screen-and-why-do-some-disappear":
      "sprite limit, sprites per line, sprites flicker, sprites vanish, maximum number of sprites",
    "can-i-rotate-scale-or-zoom-a-sprite-or-a-background": "sprite rotation, sprite scaling, resize a sprite, Mode 7",
    "how-do-i-show-a-title-screen-a-logo-or-a-splash-picture": "splash screen, intro screen, start screen, company logo",
    "what-is-the-difference-between-plane-a-plane-b-and-the-window": "BG_A, BG_B, foreground and background layers, which plane",
    "how-do-i-make-a-plane-larger-such-as-64x64-or-128x32": "plane size, tilemap size, resize the plane",
    "how-do-i-create-tiles-in-code":
      "generate tiles at runtime, tile from an array, raw tile data, procedural tiles, custom tile, upload tiles to VRAM",
    "how-do-i-free-vram-or-unload-a-levels-graphics": "release tiles, clear VRAM, unload an image, unload tiles",
    "how-do-i-load-a-tileset-and-put-single-tiles-on-a-plane":
      "draw a tile, place a tile, set a tile at a position, tile index, write to the tilemap",
    "how-many-unique-tiles-fit-in-video-memory": "tile limit, maximum number of tiles, duplicate tiles, tile optimisation",
    "how-do-i-make-a-level-that-is-bigger-than-the-screen":
      "large map, big level, map wider than 512 pixels, huge world, map larger than the plane",
    "how-do-i-import-a-level-from-the-tiled-map-editor": "TMX file, load a Tiled map, level editor, design levels",
    "how-do-i-find-out-which-tile-is-at-a-position":
      "get the tile under the player, read a tile from the map, tile type, tile at coordinates",
    "how-do-i-make-a-background-or-map-loop-and-scroll-endlessly":
      "infinite scrolling, repeating background, wrap around, auto-scroll, endless runner, scrolling starfield",
    "how-do-i-scroll-a-plane-horizontally-or-vertically":
      "scroll the background, move the background, horizontal scroll, vertical scroll, scroll the screen, scrolling credits",
    "how-do-i-make-a-wavy-water-or-heat-distortion-effect": "ripple, wobble, sine wave background, heat haze, underwater effect",
    "how-do-i-make-a-pseudo-3d-road-for-a-racing-game": "OutRun, road effect, driving game",
    "how-do-i-set-up-a-raster-or-horizontal-interrupt-h-int-to-run-code-on-a-scanline":
      "hblank interrupt, hblank callback, scanline interrupt, line interrupt",
    "how-do-i-clear-the-screen-or-a-whole-plane": "clear the background, erase tiles, wipe a plane, remove an image",
    "how-do-i-switch-to-another-level-or-state-such-as-a-game-over-screen":
      "game states, state machine, change scene, next level, scene management, go from the title screen to the game, change rooms",
    "how-do-i-change-a-tile-of-the-map-at-runtime-for-a-door-or-a-breakable-block":
      "destructible terrain, modify the map, edit the tilemap, replace a tile, remove a tile",
    "how-do-i-make-a-tile-animation-in-the-background-such-as-water": "animated tiles, animate the background",
    "how-do-i-make-the-camera-follow-the-player":
      "camera tracking, centre the camera on the player, scroll when the player moves, camera bounds, clamp the camera",
    "how-do-i-convert-world-coordinates-to-screen-coordinates-so-that-sprites-scroll-with-the-map":
      "sprite position relative to the camera, sprite stays fixed on the map",
    "how-do-i-shake-the-screen": "screen shake, camera shake, earthquake",
    "why-does-my-map-or-background-show-garbage-or-wrong-and-corrupted-tiles":
      "corrupted graphics, glitched tiles, garbled background, tiles overwritten, scrambled image, graphical glitches",
    "how-do-i-keep-a-hud-status-bar-or-health-bar-fixed-while-the-level-scrolls":
      "static HUD, score bar does not scroll, text scrolls with the background, fixed panel, overlay",
    "how-do-i-draw-a-health-bar-or-a-row-of-hearts": "life bar, energy meter, gauge, progress bar",
    "what-is-the-screen-resolution-and-how-do-i-change-it-to-256-pixels-wide":
      "screen size, screen width and height, 320x240, H32, H40, video mode",
    "can-i-draw-pixels-lines-or-3d-polygons":
      "bitmap mode, frame buffer, plot a pixel, draw a line, draw a rectangle, software rendering, raycaster",
    "can-i-play-a-video-or-a-full-screen-animation": "FMV, movie, animated GIF",
    "how-many-colors-can-be-on-screen-at-once": "colour limit, maximum colours",
    "how-do-i-set-the-background-color": "backdrop colour, clear colour, border colour, fill the screen with a colour",
    "how-do-i-convert-an-rgb-or-hex-color-to-the-consoles": "RGB24_TO_VDPCOLOR, colour format, colour value, define a colour",
    "why-does-my-sprite-or-image-have-the-wrong-colors":
      "colours look wrong, colours are off, palette is messed up, palette overwritten, image is black, weird colours",
    "my-picture-has-too-many-colors-more-than-16-colours-in-a-tile-or-64-in-all":
      "reduce colours, quantise, dithering, more than 16 colours",
    "what-image-format-do-i-need-must-a-png-be-indexed-4bpp-or-8bpp":
      "indexed PNG, bit depth, prepare graphics, export from GIMP or Photoshop, supported image files, JPEG, art tools",
    "which-color-is-transparent": "transparent background, sprite transparency, colour 0, pink box around a sprite, colour key",
    "how-do-i-load-a-palette-or-change-one-color-of-it":
      "set a palette, change a colour at runtime, modify the palette, day and night, swap palettes",
    "can-i-have-semi-transparency-shadows-or-lighting":
      "translucent, see-through, alpha blending, darken the screen, drop shadow, opacity",
    "how-do-i-do-a-fading-transition-between-screens": "screen transition, fade between levels",
    "how-do-i-flash-the-screen-white": "flash when hit, damage flash, lightning",
    "how-do-i-show-the-score-a-lives-counter-or-another-variable-as-text":
      "print a number, display a variable, draw an integer, display the score, leading zeros, show a timer",
    "how-do-i-convert-an-integer-to-a-string-as-with-sprintf":
      "number to string, format a string, itoa, intToStr, concatenate strings",
    "how-do-i-center-a-string-or-wrap-long-text": "word wrap, multi-line text, line break, align text",
    "how-do-i-erase-text-from-the-screen": "clear text, remove text, old text stays on screen",
    "how-do-i-make-text-or-a-sprite-blink": "blinking press start, invincibility flicker, flashing text",
    "how-do-i-change-the-color-of-text": "font colour, text palette, coloured text",
    "how-do-i-use-a-custom-font-with-accented-or-japanese-characters":
      "load a font, replace the default font, change the font, bigger font, 8x16 font, special characters, Cyrillic, umlauts",
    "how-do-i-make-music-and-convert-it-for-my-game":
      "compose music, music format, which tracker, convert VGM to XGM, xgmtool, MP3, MIDI, OGG",
    "how-do-i-loop-a-song-or-play-it-only-once": "loop the music, music repeats, loop point",
    "can-sound-effects-sfx-use-fm-or-the-psg-and-not-only-pcm": "PSG sound effects, FM sound effects, beep",
    "what-sample-rate-must-a-wav-file-have": "WAV format, voice samples, speech, PCM format, audio quality",
    "how-do-i-know-when-a-song-or-a-sound-has-finished": "is the music playing, song ended, sound is still playing",
    "how-do-i-change-the-volume-or-mute-the-audio": "music volume, sound too loud, turn the sound off, quieter",
    "can-i-use-another-sound-driver-such-as-echo-or-mdsdrv": "custom sound driver, GEMS, SMPS",
    "why-is-my-pcm-audio-distorted-garbled-or-crackling": "noisy samples, scratchy sound, popping",
    "why-does-a-sound-not-play-or-cut-off-another-sound-or-a-music-channel":
      "no sound, several sounds at once, sound effects at the same time, sound effect interrupts the music, how many PCM channels",
    "is-the-6-button-controller-supported": "six-button pad, X Y Z buttons, Mode button, detect the controller type",
    "how-do-i-read-input-from-pad-2-for-a-multiplayer-game": "second controller, two players, player 2, co-op",
    "how-do-i-detect-a-button-press-only-once-and-not-while-it-is-held":
      "just pressed, single press, button repeats, debounce, button released, edge detection",
    "how-do-i-wait-until-a-button-is-pressed": "wait for Start, press any key, wait for input",
    "how-do-i-detect-two-buttons-held-together-a-combo-or-a-cheat-code":
      "button combination, Konami code, simultaneous buttons, special move",
    "why-does-the-controller-not-respond": "input does not work, buttons do nothing",
    "how-do-i-make-an-attract-mode-or-play-back-a-demo": "record input, replay",
    "how-do-i-move-the-player-with-the-d-pad":
      "player movement, eight directions, diagonal movement, arrow keys, move left and right",
    "which-other-peripherals-work-a-mouse-a-lightgun-a-four-player-adapter": "keyboard, analogue stick, paddle",
    "what-does-the-main-game-loop-look-like": "main function, entry point, while loop, minimal program, game structure",
    "how-do-i-make-a-timer-or-a-delay-or-wait-some-seconds":
      "sleep, wait one second, wait milliseconds, countdown, elapsed time, frame counter, count frames, every few frames, cooldown, real-time clock",
    "how-do-i-pause-and-resume-the-game-and-its-music": "pause the game, pause with Start",
    "how-do-i-run-a-callback-in-the-vblank-interrupt": "V-int handler, vertical interrupt, vblank callback",
    "how-do-i-write-to-a-vdp-register-or-to-vram-directly":
      "low-level access, hardware registers, VDP control port, raw VRAM write, direct hardware access",
    "how-do-i-make-it-run-the-same-in-europe-50-hz-as-in-america-and-japan-60-hz": "PAL and NTSC speed, region timing",
    "what-happens-to-my-variables-on-a-soft-reset": "reset button",
    "how-do-i-restart-the-game-from-code": "reset the game, hard reset, reboot, start over after game over",
    "how-do-i-measure-cpu-usage-or-the-frame-rate-fps-and-optimise-my-game":
      "show the FPS, FPS counter, CPU load, make the game faster, optimise performance",
    "how-do-i-make-the-player-jump-with-gravity-and-platforms":
      "jumping, platformer physics, falling, on the ground, double jump, jump height",
    "how-do-i-stop-the-player-walking-through-walls": "wall collision, block movement, obstacles",
    "how-do-i-make-an-enemy-chase-the-player-or-patrol":
      "enemy AI, follow the player, enemy movement, homing, pathfinding, move towards a point",
    "how-do-i-place-enemies-and-items-in-tiled": "spawn points, object layer, load objects from the map, start position",
    "how-do-i-spawn-enemies-and-shoot-bullets": "fire a projectile, shooting, aim at the player, bullet pool, spawn an enemy",
    "how-do-i-keep-a-list-of-enemies-or-other-objects-with-no-malloc":
      "array of structs, object pool, dynamic array, linked list, manage many objects",
    "how-do-i-declare-global-variables": "static mut, shared state, share variables between files",
    "how-do-i-save-and-load-the-players-progress-and-check-whether-a-save-exists":
      "save the game, save file, load a saved game, save progress, delete a save, EEPROM",
    "can-i-use-floats-or-decimal-numbers": "floating point, decimals, double",
    "how-big-is-my-rom-how-much-ram-is-my-game-using-and-how-much-is-free":
      "memory usage, free RAM, free memory, out of RAM, ROM usage",
    "what-is-the-memory-map": "RAM address, memory layout",
    "what-is-the-maximum-rom-size": "cartridge size, ROM size limit",
    "how-do-i-include-a-binary-data-file-or-a-lookup-table-in-the-rom":
      "embed a file, raw data, const array in ROM, BIN resource, include_bytes, level data array",
    "why-is-my-screen-black-why-does-my-game-freeze-or-hang":
      "nothing shows, blank screen, game locks up, nothing is displayed, infinite loop",
  },
  "guide/from-sgdk": {
    "coming-from-sgdk":
      "differences from SGDK, SGDK equivalents, SGDK cheat sheet, function names, API documentation, API reference",
    "every-header-of-sgdk": "missing features, what SGDK has that this lacks, unsupported",
  },
  "guide/porting": {
    "porting-an-sgdk-game-step-by-step":
      "port my SGDK game, convert an SGDK project, migrate from SGDK, move an existing game to Rust",
    "step-1-import-the-res-file": "import existing res files, reuse SGDK resources",
  },
  "guide/rust": {
    "what-is-available": "standard library, no_std, collections",
    "which-integer-types-are-fast":
      "int size, u8 u16 u32 speed, s16, 16-bit or 32-bit, slow division, slow multiplication, modulo, bounds checks",
    "using-crates-from-cratesio": "third-party libraries, external dependencies",
    "differences-between-the-host-and-the-console": "endianness",
  },
  "guide/adventure": {
    "ember-vale": "top-down game, Zelda-like, action RPG example",
  },
  "guide/racer": {
    "sundown-run": "racing game example",
  },
  "guide/shooter": {
    "storm-petrel": "shoot 'em up example, shmup",
  },
  "reference/console": {
    "the-console": "hello world",
    "example-programs": "sample projects, sample code, demos, examples",
    "start-up-and-the-reset-button": "boot code, sega.s, initialisation, initialise the VDP",
    "the-consoles-region": "detect the region, Japanese or overseas console, version register",
    "large-values-and-global-state": "big array, large buffer",
    "interrupts": "disable interrupts, critical section, volatile, share data with an interrupt",
  },
  "reference/frames": {
    "when-changes-reach-the-screen": "tearing, changes show a frame late",
    "the-budget":
      "DMA limit, DMA bandwidth, bytes per frame, how many tiles can be uploaded per frame, DMA overflow, DMA queue is full",
    "queueing-a-dma-transfer": "DMA queue, do a DMA transfer, copy data to VRAM, update tiles during the game",
    "vram-for-tiles": "VRAM management, allocate VRAM, free VRAM left, TILE_USER_INDEX, VRAM fragmentation",
    "scenes": "turn the display off, disable the screen while loading",
  },
  "reference/sprites": {
    "position-flips-and-metasprites": "sprite origin, anchor point, sprite coordinates",
    "animation": "sprite animation",
    "shared-or-streamed-tiles": "sprites use too much VRAM, stream sprite frames, preload all frames",
    "depth-sorting": "sort sprites by Y, z-order, beat 'em up depth",
    "the-vdps-collision-flag": "pixel-perfect collision, hardware collision",
    "masking-sprites-behind-a-bar": "sprite mask, clip sprites, hide sprites behind the HUD",
    "raw-hardware-sprites": "sprite attribute table, SAT, low-level sprites, sprites without the sprite engine",
  },
  "reference/planes": {
    "drawing-images-and-cells":
      "draw part of an image, flip a tile, fill a rectangle with tiles, tile attributes, draw an image at a position",
    "maps-with-more-tiles-than-vram": "tile streaming, more than 2048 tiles",
  },
  "reference/scrolling": {
    "line-scroll-row-scroll-and-column-scroll":
      "per-line scrolling, scroll each scanline, scroll by tile row, scroll columns, scrolling mode, scroll part of the screen",
    "the-window": "window plane, window position, window at the bottom",
  },
  "reference/palettes": {
    "palettes-and-fades": "set a palette colour",
    "palette-fades": "fade to white, fade one palette, cross-fade to another palette, asynchronous fade, partial fade",
    "shadow-and-highlight": "hilight, shadow mode",
  },
  "reference/raster": {
    "vertical-scroll-by-line": "stretch the background, water reflection, mirror effect",
    "a-colour-by-line": "gradient sky, background gradient, copper bars, raster bars, more than 64 colours",
    "a-water-line": "underwater palette, water level as in Sonic, CRAM dots",
    "the-window-on-two-edges": "HUD at top and bottom, letterbox",
    "the-low-level-vdp-layer": "HV counter, current scanline, V counter, read VRAM, VDP status",
  },
  "reference/split-screen": {
    "split-screen": "two-player split screen, versus mode, two cameras",
    "interlace-mode-2": "interlaced, double resolution, 448 lines",
  },
  "reference/canvas": {
    "3d-vectors-rotation-and-projection": "3D graphics, 3D cube, wireframe, matrix, perspective",
  },
  "reference/text": {
    "text": "draw text",
    "text-on-a-background-colour": "opaque text background",
  },
  "reference/dialogue": {
    "text-boxes-dialogue-and-menus": "user interface, GUI",
    "proportional-fonts": "variable-width font, VWF",
    "nine-slice-boxes": "window frame, pop-up, border",
    "dialogue-with-a-typewriter-pages-and-choices": "yes or no choice, conversation, text speed, branching dialogue",
    "menus-with-a-cursor-and-key-repeat":
      "main menu, options menu, menu selection, move a cursor, select an option, level select, inventory",
  },
  "reference/languages": {
    "languages-and-translation": "localisation, multiple languages, translate, i18n",
  },
  "reference/scripts": {
    "scripts-and-cutscenes": "coroutines, async, multitasking, threads, tasks, sequence of events, enemy waves",
    "waiting-for-a-time-a-button-or-a-condition": "tween, easing, interpolate",
  },
  "reference/input": {
    "reading-joypad-buttons":
      "read the controller, read input, check whether a button is pressed, button held down, button state, joypad event handler, input callback",
    "key-repeat": "autofire, auto-repeat, turbo",
    "multitaps-for-more-than-two-players": "four players, Team Player, 4 Way Play",
    "the-mouse": "Mega Mouse, pointer",
  },
  "reference/sound": {
    "music-and-sound-effects": "XGM driver, XGM2, audio system, sound driver",
    "playing-pausing-and-fading-music": "stop the music, pause the music, fade out the music, change the song, switch tracks",
    "the-songs-tempo": "music speed, music plays too fast or slow",
    "sound-effects-and-their-priorities": "stop a sound effect, sound priority, PCM channels",
    "looping-effects": "loop a sound effect, loop a sample",
    "an-effects-pitch-volume-and-pan": "change the pitch, sound effect volume",
    "channels-that-a-game-writes-itself": "YM2612 registers, play a PSG tone, program the FM chip, play a note",
    "a-sound-driver-of-the-games-own": "Z80 code, load a Z80 program",
  },
  "reference/saves": {
    "saves": "SRAM, write to SRAM, read from SRAM, enable SRAM, battery backup, persistent data",
    "save-errors": "corrupted save, save checksum",
    "save-slots": "several save files, save size, how much can be saved",
    "changing-a-save": "save versioning, migrate old saves, add a field",
    "saves-in-the-emulator": "where is the save file, save does not persist, srm file",
  },
  "reference/big-roms": {
    "roms-over-4-mib-bank-switching-and-the-ssf2-mapper": "ROM larger than 4 MB, bank switching, mapper, far data, 32 megabit",
  },
  "reference/heap": {
    "the-heap": "malloc, dynamic memory allocation, allocate memory, allocator, Vec, Box, String",
  },
  "reference/math": {
    "fixed-point-numbers-fix16-fix32-and-their-fast-forms":
      "fixed-point maths, multiply fixed-point numbers, convert fix16 to int, square root, rounding, lerp",
    "angles-sine-and-cosine":
      "trigonometry, sine table, sin and cos, atan2, angle between two points, move in a circle, move at an angle",
    "vectors-and-distances": "distance between two points, normalise a vector, 2D vector",
  },
  "reference/collisions": {
    "collision-detection": "collision library",
    "shapes-and-hitboxes": "circle collision, polygon collision, point in a rectangle, define a hitbox",
    "sliding-and-bouncing": "bounce a ball, Pong, Breakout, collision response, push out",
    "keeping-objects-inside-bounds": "keep the player on screen, screen edges, screen boundaries",
    "the-broad-phase": "many collision checks, collisions are slow, spatial partitioning, optimise collisions",
  },
  "reference/engine": {
    "the-engine": "game engine, entity system, game objects, actors",
    "how-many-entities-fit-in-a-frame": "how many enemies, maximum objects",
    "sleep": "off-screen enemies, deactivate distant enemies",
    "children-bosses-of-many-parts": "multi-part boss, attach a sprite to another, parent and child",
    "hits-between-entities": "attack hitbox, hurtbox, sword attack, take damage, melee",
    "projectiles-bullets-by-the-hundred": "bullet hell, many bullets",
    "particles": "explosion, sparks, particle effects",
    "the-camera": "camera dead zone, look ahead",
    "the-debug-view": "show hitboxes, debug overlay, CPU meter",
  },
  "reference/levels": {
    "walls-and-tile-collision": "slopes, ramps, collision layer",
    "one-way-platforms": "jump-through platforms, drop through",
    "storeys": "bridge over a path, several floors",
    "triggers": "trigger zone, level exit, checkpoint, enter an area, warp",
  },
  "reference/assets": {
    "assets": "assets.toml, asset manifest, asset pipeline",
    "commands": "preview assets, convert an image",
    "spritesname": "SPRITE resource, sprite collider",
    "animations": "define animations, ping-pong, reverse animation, different time for each frame",
    "aseprite-files": "import Aseprite, Aseprite tags, ase file",
    "maps-that-share-a-tileset": "share tiles between levels",
    "fontsname": "TrueType, TTF, BDF",
    "dataname": "custom converter, custom resource type",
  },
  "reference/asset-colours": {
    "colours-and-scenes": "which palette line does an asset get, assign palettes",
    "scenes": "share a palette between sprites and backgrounds, run out of palettes",
    "keys": "force a palette line, keep the palette order, choose the palette for a sprite",
    "named-palettes-and-palette-files": "PALETTE resource, pal file, load a palette from a file",
  },
  "reference/tiled": {
    "custom-properties-and-classes": "read object properties, tile properties",
  },
  "reference/assembly": {
    "assembly": "68000 assembly, write assembler code",
    "inline-assembly-with-asm": "inline asm",
    "whole-functions-and-s-files-with-global_asm": "include an assembly file, call an assembly routine",
  },
  "reference/linking-c": {
    "linking-c-and-assembly": "FFI, link an object file, static library, extern C",
  },
  "reference/cli": {
    "the-cargo-mega-command": "command line, list of commands, subcommands",
    "flags": "watch mode, hot reload, rebuild automatically, see the generated assembly, disassembly, listing, headless",
    "a-games-manifest": "ROM header fields, Cargo.toml settings",
  },
  "reference/rebuilds": {
    "rebuilds": "incremental build",
  },
  "reference/console-tests": {
    "screenshot-tests": "regression tests, golden image",
  },
  "reference/debugging": {
    "crashes": "game crashes, red screen, panic, stack trace, backtrace, crash handler",
    "the-elf": "symbol file, debug symbols, map file",
  },
  "reference/profile": {
    "profiling": "profiler, find the bottleneck, count cycles, time a function, how long does my code take",
  },
  "reference/size": {
    "size-and-stack": "what takes up space",
    "the-stack": "stack size, stack usage",
  },
  "reference/verify": {
    "verifying-a-rom": "hardware compatibility check, validate a ROM",
  },
  "reference/flashing": {
    "flashing-a-cartridge": "flash cart, put the game on a cartridge, EverDrive, make a physical cartridge, upload over USB",
    "reading-a-cartridge": "dump a cartridge",
    "eproms": "burn an EPROM, byte swap, repro",
  },
  "reference/performance": {
    "performance": "benchmarks",
    "build-times": "compile time, slow build",
  },
};
