; What the 68000 asks for. A command is eight bytes in QUEUE: the address of a `do_` routine, and its arguments, which
; the routine finds at HL. Nothing ticks until the queue is empty, so what is queued together starts together.

SILENT equ 64                   ; the music is this many steps of 0.75 dB quieter when it is off

obey:   rst slot
        ld l,(hl)
        ld h,QUEUE
        ld e,(hl)
        inc l
        ld d,(hl)
        inc l
        call dispatch
        rst slot
        ld a,(queue_next)
        add a,8
        ld (queue_next),a
        jp idle
dispatch:
        push de
        jp slot

; Reads DE and BC.
two_words:
        ld e,(hl)
        inc l
        ld d,(hl)
        inc l
        ld c,(hl)
        inc l
        ld b,(hl)
        inc l
        ret

; The track's address (two bytes), and its stream's address (two) and bank.
do_track:
        call two_words
        ld l,(hl)
        push de
        pop ix
        ld (ix+T_BANK),l
        ex de,hl
        jr point_track

; HL: the track, which goes silent at its next tick and then ends. Keeps HL.
hush_track:
        ld bc,hush_fm_stream
        ld a,h
        cp PSG_PAGE
        jr c,point_track
        ld bc,hush_psg_stream
; HL: the track. BC: its stream. Keeps HL.
point_track:
        rst slot
        push hl
        pop ix
        ld (hl),1
        ld (ix+T_NEXT),c
        ld (ix+T_NEXT+1),b
        ld a,l
        add a,T_CALLS
        ld (ix+T_DEPTH),a
        jp slot

; Where a part goes (two bytes), its address (two) and bank, and its blocks.
do_load:
        call two_words
        push bc
        ld c,(hl)
        inc l
        ld b,(hl)
        ld h,d
        ld l,HOLDS_PART
        ld (hl),l
        pop hl
load_block:
        call feed_between
        push bc
        push hl
        claim_bus
        ld a,c
        call set_bank
        pop hl
        ld c,BLOCK
        call copy_bytes
        pop bc
        bit 7,h
        jr nz,block_loaded
        ld h,0x80
        inc c
block_loaded:
        djnz load_block
        ret

do_stop_song:
        xor a
        ld (jingle_runs),a
        ld (fade_stops),a
silence_song:
        xor a
        ld (song_runs),a
        ld (paused),a
        ld (sample_voice+V_LEFT_HIGH),a
        ld hl,FIRST_PAGE*256+SONG_TRACK
hush_song:
        call hush_track
        inc h
        ld a,h
        cp PCM_PAGE+1
        jr nz,hush_song
        rst slot
        jp song_tracks

; The song's period (four bytes).
do_start_song:
        ld de,song_period
        call copy_four
        call apply_volume               ; the last song may have been stopped while paused
song_starts:
        call empty_cache
song_goes_on:
        call now
        ld (song_due),de
        ld a,1
        ld (song_runs),a
        ret

copy_four:
        rept 4
        ldi
        endm
        ret

; 1 to pause, or 0 to go on.
do_pause:
        ld a,(hl)
        ld (paused),a
        xor a
        ld (song_runs),a                ; its sample must not move on until its volume is back
        call apply_volume
        ld a,(paused)
        or a
        jr z,song_goes_on
        ret

; How much quieter to end, the change at each tick (a fraction and a whole part), and whether to stop then.
do_fade:
        ld de,fade_goal
        call copy_four
fade:   rst slot
        ld hl,(quieter)
        ld de,(fade_step)
        ld a,(fade_goal)
        ld b,a
        ld a,h
        cp b
        jr c,fade_down
        sbc hl,de
        jr c,fade_ends
        ld a,h
        cp b
        jr c,fade_ends
        jr fade_goes_on
fade_down:
        add hl,de
        ld a,h
        cp b
        jr nc,fade_ends
fade_goes_on:
        ld (quieter),hl
        ld a,1
        ld (fade_moves),a
        jr apply_volume
fade_ends:
        ld h,b
        ld l,0
        ld (quieter),hl
        rst slot
        xor a
        ld (fade_moves),a
        ld a,(fade_stops)
        or a
        call nz,do_stop_song

apply_volume:
        rst slot
        ld a,(paused)
        or a
        ld a,(quieter+1)
        jr nz,volume_off
        cp SILENT
        jr c,volume_found
volume_off:
        ld a,0x7F
volume_found:
        ld hl,applied
        cp (hl)
        jp z,slot
        ld (hl),a
        ld hl,FIRST_PAGE*256+SONG_TRACK
apply_to_track:
        push hl
        call enter
        rst slot
        ld hl,(balance)
        bit 7,c
        jr z,$+3
        ld l,h
        ld a,(applied)
        add a,l
        jp p,$+5
        ld a,0x7F
        bit 7,c
        jr nz,apply_to_psg
        ld (ix+T_QUIETER),a
        ld a,0x40
        add a,c
        ld e,a
apply_to_level:
        rst slot
        ld a,(de)
        ld b,a
        rla
        call c,send_level
        ld a,e
        add a,4
        ld e,a
        cp 0x50
        jr c,apply_to_level
        jr track_applied
apply_to_psg:
        ld b,a                          ; three eighths, since the PSG's step is 2 dB
        srl a
        add a,b
        add a,2
        srl a
        srl a
        ld (ix+T_QUIETER),a
        rst slot
        call send_psg_volume
track_applied:
        call feed_between
        pop hl
        inc h
        ld a,h
        cp PCM_PAGE
        jr nz,apply_to_track

        call choose_pass
        ld a,(applied)
        srl a
        cp SILENT/2
        jr c,gain_listed
        ld a,SILENT/2
gain_listed:
        ld e,a
        ld d,0
        ld hl,gains
        add hl,de
        ld c,(hl)
        ld b,d
        ld a,(GAIN_FACTOR)
        cp c
        jp z,slot
        rst slot
        ld h,c                          ; HL: -128 times the factor, and a half to round
        ld l,b
        srl h
        rr l
        ex de,hl
        ld hl,0x80
        sbc hl,de
        ld de,GAIN*256+0x80
gain_slot:
        rst slot
        rept 4
        ld a,h
        ld (de),a
        inc e
        add hl,bc
        endm
        ld a,e
        and 0x3F
        jr nz,gain_slot
        rst slot
        call feed
        ld a,e
        cp 0x80
        jr nz,gain_slot
        ld a,c
        ld (de),a
        jp slot

; 256ths, in steps of 1.5 dB.
gains:  db 255,215,181,152,128,108,91,76,64,54,46,38,32,27,23,19,16,14,11,10,8,7,6,5,4,3,3,2,2,2,1,1,0

queue_end:      db 0                    ; the 68000 moves it
queue_next:     db 0
