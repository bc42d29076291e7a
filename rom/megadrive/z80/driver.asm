; The sound driver. docs/internals/sound-driver.md explains the design and the packed streams.
;
; The FM chip's timer A ends a *slot* every 268.8 cycles, and each slot sends one sample to the DAC. So all code is cut
; into pieces of about 160 cycles with `rst slot` between them. A piece may run over if the next ones make it up; a
; sample is lost only when the driver is a whole slot behind. `slot` changes A and the flags.

YM equ 0x4000
BANK_REGISTER equ 0x6000
PSG equ 0x7F11

; Pages of RAM after the core.
GAIN equ 0x0D                   ; each sample's value at the music's volume
GAIN_FACTOR equ GAIN*256+0x80   ; what that page was made with, in the place of -128, which no sample is
RING equ 0x0E                   ; signed samples on their way to the DAC
QUEUE equ 0x0F                  ; commands from the 68000
FIRST_PAGE equ 0x10             ; a page for each channel: six of FM, four of PSG, and the song's samples
FM3_PAGE equ FIRST_PAGE+2
FM6_PAGE equ FIRST_PAGE+5
PSG_PAGE equ FIRST_PAGE+6
PCM_PAGE equ FIRST_PAGE+10
STACK equ 0x2000

; A channel's page starts with a *room*. Then come the song's track, an effect's track, and a flag.
ROOM equ 0xC0
SONG_TRACK equ ROOM
EFFECT_TRACK equ 0xE1
HOLDS_PART equ 0xFF             ; set once a part has been loaded into the room

; The first two rooms are *shadows*: each has the song's registers of three FM channels, at their own numbers.
FIRST_SHADOW equ FIRST_PAGE*256
SECOND_SHADOW equ FIRST_SHADOW+256
voices equ FIRST_SHADOW         ; those of effects, below the registers
NOWHERE equ SECOND_SHADOW       ; the port of a track that is not heard
; The other rooms cache the song's samples, unless a part has been loaded there.
CACHE_PAGE equ FIRST_PAGE+2

; An effect's registers need no shadow, so its track has a page at which the Z80 has no memory. Two bits of that page's
; number are flags.
NO_SHADOW equ 0x61
IS_EFFECT equ 6
IS_BENT equ 3

; A track. `enter` pops the first eight bytes.
T_WAIT equ 0                    ; ticks until it goes on
T_BANK equ 1
T_PORT equ 2                    ; a chip's port, or NOWHERE
T_OFFSET equ 4                  ; FM: added to register numbers. PSG: the latch bits, with bit 7 set
T_SHADOW equ 5                  ; the page that remembers its FM registers
T_NEXT equ 6
T_PAGE equ 8
T_DEPTH equ 9                   ; where its next call goes in T_CALLS
T_KEY_CODE equ 10
T_KEY equ 11                    ; FM only. It is 0xFF until an effect's first tick
T_VOLUME equ T_KEY              ; PSG only
T_PITCH equ 12
T_QUIETER equ 14                ; in the chip's own steps
T_CALLS equ 15                  ; three bytes a call
; An effect's calls are only two deep, and these follow them.
T_LEVELS equ T_CALLS+6          ; the four that its stream last gave
T_PAN equ T_LEVELS+4            ; likewise, register 0xB4
T_SIDES equ T_PAN+1             ; the speakers that the game has chosen, or 0
T_BEND equ T_SIDES+1            ; the game's change of pitch: it is 1 and this many 256ths times as high,
T_OCTAVES equ T_BEND+1          ; and this many octaves higher

BLOCK equ 64                    ; samples mixed at a time
YIELD_SLOTS equ 16              ; as in mega_formats::sound::op
TIMER_RUNS equ 0x15             ; register 0x27: run timer A and clear its flag

; A part is whole blocks long.
end_part macro
        ds (STACK-$) & (BLOCK-1)
        endm

        di
        jp start

        include "clock.asm"
        include "mixer.asm"
        include "cache.asm"
        include "tracks.asm"
        include "notes.asm"
        include "channels.asm"
        include "commands.asm"

; The table of gains may take the place of `start`.
ready:  ld hl,GAIN*256
full_gain:
        ld (hl),l
        inc l
        jr nz,full_gain
        ld a,(gains)
        ld (GAIN_FACTOR),a
        call count_sounding
        call do_stop_song

idle:   ld a,1
        ld (off_bus),a
        call feed
        rst slot
        ld a,(queue_end)
        ld hl,queue_next
        cp (hl)
        jp nz,obey
        call now
        rst slot
        ld hl,(effects_due)
        scf
        sbc hl,de
        jp m,effects_tick
        ld a,(song_runs)
        or a
        jr z,rest
        ld hl,(song_due)
        scf
        sbc hl,de
        jp m,song_tick
rest:   rst slot
        jr idle

LASTING_BYTES equ $

start:  ld sp,STACK
        ld hl,RING*256
        ld bc,255
        call clear
        ld hl,FIRST_PAGE*256
        ld bc,11*256-1
        call clear
        xor a
        call set_bank

        ld h,FIRST_PAGE
        ld de,channel_list
set_up_page:
        ld l,EFFECT_TRACK
        push de
        call set_up_track
        pop de
        ld l,SONG_TRACK
        call set_up_track
        ld a,(ix+T_PORT)
        rra
        and 1
        add a,FIRST_PAGE
        ld (ix+T_SHADOW),a
        inc h
        ld a,h
        cp PCM_PAGE+1
        jr nz,set_up_page
        ld a,0xC0
        ld (SECOND_SHADOW+0xB6),a

        ld de,0x24FF                    ; timer A counts four of the chip's samples
        call write_early
        ld de,0x2500
        call write_early
        ld de,0x2700+TIMER_RUNS
        call write_early
        ld i,a
        ld hl,YM
        ld de,YM+1
        ld bc,RING*256
        exx
        jp ready

clear:  ld d,h
        ld e,1
        ld (hl),l
        ldir
        ret

; HL: the track. DE: its row of channel_list, which it passes.
set_up_track:
        push hl
        pop ix
        ld (ix+T_PAGE),h
        ld (ix+T_NEXT),sleep_stream & 255
        ld (ix+T_NEXT+1),sleep_stream>>8
        ld a,(de)
        ld (ix+T_PORT),a
        inc de
        ld a,(de)
        ld (ix+T_PORT+1),a
        inc de
        ld a,(de)
        ld (ix+T_OFFSET),a
        inc de
        ld a,(de)
        ld (ix+T_KEY_CODE),a
        inc de
        ret

; Writes E to register D before slots have begun, and leaves it in A.
write_early:
        ld a,(YM)
        rla
        jr c,write_early
        ld a,d
        ld (YM),a
        ld a,e
        ld (YM+1),a
        ret

; Port (two bytes), offset and key code.
channel_list:
        db 0,0x40,0,0, 0,0x40,1,1, 0,0x40,2,2, 2,0x40,0,4, 2,0x40,1,5, 2,0x40,2,6
        db 0x11,0x7F,0x80,0, 0x11,0x7F,0xA0,0, 0x11,0x7F,0xC0,0, 0x11,0x7F,0xE0,0, 0,NOWHERE>>8,0x80,0

; The 68000 copies all of the above, which is the *core*, this many bytes at a time.
LOAD_STEP equ 8
        ds (STACK-$) & (LOAD_STEP-1)
CORE_BYTES equ $

; The core is full, so these lie below the second shadow's registers, around the ports that lead nowhere.
        ds NOWHERE+4-$
sounding:       db 0                    ; voices that effects take
overloaded:     db 0                    ; blocks for which only two voices are mixed
stale_blocks:   db 0                    ; blocks of the ring that are not yet silent
ring_laps:      db 0
bank:           db 0
borrowed:       db 0                    ; channels that effects have
dac_needed:     db 0                    ; ticks for which effects' samples keep the DAC
        ds NOWHERE+0x12-$
song_runs:      db 0
paused:         db 0
jingle_runs:    db 0
balance:        db 0,0
quieter:        dw 0                    ; with a byte of fraction
applied:        db 0
fade_moves:     db 0
fade_goal:      db 0
fade_step:      dw 0
fade_stops:     db 0

; The rest are *parts*, which `do_load` copies from the ROM when a game first needs them. The song waits in the first
; four of the cache's rooms while a jingle plays.
        ds (CACHE_PAGE+4)*256-$
        include "parts/quieter.asm"
        ds (CACHE_PAGE+5)*256-$
        include "parts/reserved.asm"
        include "parts/settings.asm"
        ds (CACHE_PAGE+6)*256-$
        include "parts/jingle.asm"
        ds (CACHE_PAGE+7)*256-$
        include "parts/pitch.asm"
        ds (CACHE_PAGE+8)*256-$
        include "parts/controls.asm"
        ds (PCM_PAGE+1)*256-$
        include "parts/effects.asm"
