// The vocabulary of the search. Words are stemmed before they are compared, so one form of each is enough.

// These say nothing about which page a reader wants.
const STOP_WORDS = `a about after again all also am an and any anything are as at be been being best but by can cannot cant
  correctly could did do does doesnt doing done dont easiest else equivalent for from get gets getting got had has have having here
  how i if im in instead into is isnt it its ive just kind let lets like me might more most must my need needs of ok on one onto or
  our own please possible proper properly really replacement s should so some someone something still such t than that thats the their
  them then there these they thing this those through to try trying up us use used using very want was way we were what whats when
  where whether which while who why will with without wont would you your`;

// These are in most questions, so they only break ties.
const WEAK_WORDS = `add change code console create drive function game genesis give go handle implement keep know make many mega
  megadrive much new no not off only out program put same see sega set sgdk simple support take tell work`;

// Each line holds spellings of one word.
const SPELLINGS = `
  colour color coloured colored
  centre center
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
  randomise randomize random
  storey
  palette pallete pallette palete
  animation anim
  background bg
  maximum max
  integer int
  pad joypad gamepad joystick controller joy
  cartridge cart
  assembly asm assembler
  68000 68k m68k
  mib mb megabyte
  kib kb kilobyte
  two 2 second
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
  remove delete erase clear destroy despawn kill rid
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
  read get
  rotate spin
  shrink reduce`;
