// Turns text into the terms that the search compares. The lists are stemmed too, so one form of each word is enough.

// These say nothing about which page a reader wants.
const STOP_WORDS = `a about after again all also am an and any anything are as at be been being best but by can cannot cant
  correctly could did do does doesnt doing done dont easiest else equivalent for from got had has have having here
  how i if im in instead into is isnt it its ive just kind let lets like me might more most must my need needs of ok on one onto or
  our own please possible proper properly really replacement s should so some someone something still such t than that thats the their
  them then there these they thing this those through to try trying up us use used using very want was way we were what whats when
  where whether which while who why will with without wont would you your`;

// These are in most questions, so they only break ties.
const WEAK_WORDS = `add change code console create drive function game genesis get give go handle implement keep know make many mega
  megadrive much new no not off only out program put same see sega set sgdk simple support take tell work`;

// What the reader's game is about, which is seldom what the question is about.
const PROPS = `player hero character enemy boss coin item npc ship ball bullet object level sky star cloud water lava sword door tree
  monster car ground screen first last left right top bottom vertical horizontal basic little guy half different live new
  own whole full certain specific single long short next second`;

// What a question is about, although many pages mention it.
const SUBJECTS = `sprite music song sound sample palette colour text font save scroll camera collision button pad tile map plane vram dma
  rom ram animation fade menu emulator window interrupt image background assembly parallax tiled hud timer random
  sram gdb heap hitbox compression volume sfx pcm vgm wav tilemap tileset dialogue gravity angle crash raster hblank vblank`;

// Each line holds spellings of one word.
const SPELLINGS = `
  colour color coloured colored
  recolour recolor
  centre center
  trigonometry trig
  dialogue dialog
  licence license
  maths math
  analogue analog
  grey gray
  optimise optimize optimisation optimization
  initialise initialize initialisation initialization init
  localisation localization localise localize
  organise organize
  normalise normalize
  quantise quantize
  random randomise randomize randomly
  quick quickly quicker
  tall taller
  wide wider
  loud louder
  dark darken darker
  automatic automatically auto
  direct directly
  manual manually
  move movement
  palette pallete pallette palete
  animation anim
  background bg
  maximum max
  integer int
  pad joypad gamepad joystick controller joy
  cartridge cart
  assembly asm assembler
  68000 68k m68k
  mib mb megabyte meg
  kib kb kilobyte
  two 2
  three 3
  four 4
  six 6
  big bigger biggest
  large larger largest
  small smaller
  fast faster
  slow slower slowly
  draw drawn drew
  show shown
  hide hidden
  hold held
  build built
  write written
  freeze frozen
  collision collide
  transparent transparency
  horizontal horizontally
  vertical vertically`;

// A word also finds the others on its line, which count for less.
const SYNONYMS = `
  show display draw render print
  show appear visible
  image picture png bitmap graphics art
  big large huge giant
  remove delete erase clear destroy despawn kill rid wipe
  free release unload
  change modify edit alter replace update swap switch
  music song bgm soundtrack tune track
  sound sfx audio
  sample pcm wav
  player hero character
  enemy foe monster npc
  bullet projectile shot missile
  map tilemap level stage
  plane layer background
  text string message
  number integer value
  button key input
  detect check test
  maximum limit
  wrong incorrect weird strange
  garbage corrupt glitch garbled scrambled
  slow lag slowdown
  fast quick speed
  hang freeze stuck
  start begin launch
  finish end done complete
  stop halt
  loop repeat
  flip mirror
  hitbox collider
  collision hit overlap touch
  memory ram
  build compile
  several multiple
  together simultaneously
  wait delay sleep
  behind under below beneath
  front above over top
  health life hp energy
  hud ui status
  floor ground
  callback handler
  real actual physical original
  port migrate convert
  example sample demo
  error fail
  load import
  rotate spin
  shrink reduce
  make create generate
  area region section part rectangle
  box rectangle square
  position coordinate location
  size dimension
  lot many bunch
  disappear vanish
  follow track
  move walk
  store save
  choose pick select decide
  last final
  cover hide obscure
  stutter jerky choppy judder jitter
  attach stick
  resume continue unpause
  louder quieter volume
  cpu processor 68000
  fade dissolve
  output print
  lookup read query
  put place position
  copy duplicate clone instance
  start trigger fire
  default initial
  problem issue bug
  disable off
  enable activate
  increase raise
  decrease lower reduce
  rate speed
  entry index slot
  edge border boundary bounds
  file asset resource`;

// Each word after the colon also finds the one before it, but not the other way round.
const ALIASES = `
  font: typeface lettering charset alphabet typography
  text: caption subtitle sentence word letter label
  background: backdrop scenery landscape backcloth parallax
  image: artwork photo illustration drawing gfx pic splash
  sprite: actor avatar figure bob oam metasprite
  player: protagonist guy dude
  enemy: baddie opponent mob alien zombie goomba villain
  item: pickup powerup collectible gem ring loot
  level: world dungeon overworld zone arena playfield maze
  map: terrain playfield layout
  tile: cell block pattern chr
  palette: cram clut
  colour: hue shade tint recolour rgb
  music: melody tune ost chiptune theme
  sound: noise beep blip chime bleep clip
  sample: digitised digitized voice speech recording dac adpcm
  volume: loudness amplitude gain soft
  mute: silence silent
  pad: gamepad keypad stick
  press: push tap click hit mash
  save: persist persistent permanent retain remember backup nvram
  collision: bump intersect contact overlap
  wall: obstacle barrier impassable
  jump: leap hop
  camera: viewport view
  scroll: pan slide drift
  animation: animated cel keyframe
  flip: invert reverse
  hide: conceal invisible
  remove: discard dispose eliminate purge
  show: present reveal blit paint visualise visualize
  load: bring include open
  change: adjust tweak customise customize vary override
  big: enormous massive oversized gigantic
  small: tiny
  fast: rapid efficient efficiently performant
  slow: sluggish laggy crawl
  wrong: broken odd funny messed bad
  crash: explode abort
  freeze: lockup unresponsive
  shake: tremor rattle jiggle
  blink: twinkle strobe
  wavy: undulate sway squiggly
  timer: stopwatch chronometer
  wait: postpone stall idle
  random: unpredictable chance
  maximum: capacity cap most
  memory: storage
  menu: selection selector
  dialogue: chat conversation textbox
  cutscene: cinematic
  language: locale multilingual
  optimise: tune improve
  debug: troubleshoot diagnose
  tutorial: lesson course newbie novice
  emulator: emu simulator
  cartridge: pcb flashcart
  scanline: rasterline
  raster: hdma copper
  vblank: vbl vsync retrace nmi
  interrupt: irq isr
  transparent: translucent opacity
  compress: zip crunch pack
  fractional: subpixel
  angle: heading bearing
  distance: far near proximity
  several: multi`;

// The stemmer would confuse these with other words.
const UNSTEMMED = "tiled platformer collider lighting settings initials generator";

const SGDK_PREFIXES = new Map(Object.entries({ spr: "sprite", pal: "palette", mem: "memory", tsk: "task", bmp: "bitmap" }));

const Words = (() => {
  const lines = (list) => list.trim().split("\n").map((line) => line.trim().split(" "));
  const stopWords = new Set(lines(STOP_WORDS).flat());
  const isStopWord = (word) => stopWords.has(word);
  const { stemmer } = elasticlunr;
  const spellings = new Map(lines(SPELLINGS).flatMap((line) => line.map((word) => [stemmer(word), stemmer(line[0])])));

  const stems = new Map(UNSTEMMED.split(" ").map((word) => [word, word]));
  function stem(word) {
    if (!stems.has(word)) stems.set(word, spellings.get(stemmer(word)) ?? stemmer(word));
    return stems.get(word);
  }

  // `SPR_setHFlip` and `v-blank` are each one word, which also has parts. One part of the first is `setHFlip`.
  function split(text) {
    text = text.replace(/['’]s\b|['’]/g, "").replace(/(\d)(hz|[mk]i?b|fps)\b/gi, "$1 $2").replace(/(^|\s)\.s\b/g, " asm");
    return (text.match(/[A-Za-z0-9]+(?:[_-][A-Za-z0-9]+)*/g) ?? []).map((word) => {
      const parts = word.replace(/([a-z])([A-Z])|([A-Z])([A-Z][a-z]{2})/g, "$1$3 $2$4").toLowerCase().split(/[ _-]/);
      const whole = parts.join("");
      if (/^[A-Z\d]+_[a-z]+[A-Z]/.test(word)) parts.push(parts.slice(1).join(""));
      if (/^[A-Z\d]+_/.test(word)) parts[0] = SGDK_PREFIXES.get(parts[0]) ?? parts[0];
      if (/^\d+x\d+$/.test(word)) parts.push("size");
      return { whole, parts: parts.length > 1 ? parts.filter((part) => !isStopWord(part)) : [] };
    });
  }

  const stemmed = (list) => lines(list).map((line) => line.map(stem));
  const weak = new Set([...stemmed(WEAK_WORDS), ...stemmed(PROPS)].flat());
  const subjects = new Set(stemmed(SUBJECTS).flat());
  const groups = stemmed(SYNONYMS);
  const aliases = stemmed(ALIASES.replaceAll(":", ""));

  function sortOf(term) {
    if (weak.has(term)) return "weakWord";
    if (subjects.has(term)) return "subject";
    return /^(.|\d+)$/.test(term) ? "letterOrNumber" : "other";
  }

  return {
    isStopWord,
    stem,
    split,
    sortOf,
    terms: (text) => split(text).flatMap(({ whole, parts }) => (isStopWord(whole) ? [] : [whole, ...parts])).map(stem),
    synonyms: (term) => [
      ...groups.filter((group) => group.includes(term)).flat(),
      ...aliases.filter((line) => line.includes(term, 1)).map(([word]) => word),
    ],
  };
})();
