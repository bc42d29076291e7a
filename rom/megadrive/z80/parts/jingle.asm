; The part that puts the song aside while a jingle plays in its place. The song waits in four of the cache's rooms: each
; shadow with the track that follows it, then five tracks, and then four tracks and the rest of its state.

TRACK_BYTES equ EFFECT_TRACK-SONG_TRACK
WAITING_PERIOD equ (CACHE_PAGE+3)*256+4*TRACK_BYTES

jingle_part:

; The jingle's length in sixtieths (two bytes), and whether a song goes on after it. Its tracks come next.
do_jingle:
        ld de,jingle_ticks
        call copy_four
        ld hl,jingle_runs
        ld a,(hl)
        ld (hl),h
        or a
        call z,move_song                ; A is a `nop`
        jp silence_song

; Sixty times a second.
count_jingle:
        rst slot
        ld a,(song_runs)
        or a
        ret z
        ld hl,(jingle_ticks)
        dec hl
        ld (jingle_ticks),hl
        ld a,h
        or l
        ret nz
        ld a,(song_waits)
        or a
        jp z,do_stop_song
        call silence_song
        ld a,0xEB                       ; ex de,hl
        call move_song
        ld h,FIRST_PAGE
send_song:
        push hl
        call send_channel
        pop hl
        inc h
        ld a,h
        cp PCM_PAGE
        jr nz,send_song
        rst slot
        xor a
        ld (jingle_runs),a
        ld a,(SECOND_SHADOW+0x22)
        ld b,a
        ld e,0x22
        call send_common
        call choose_pass
        jp song_starts

; A: an instruction that turns each copy round, or not. Who has a channel, and how loud it is, stay as they are.
move_song:
        ld (turn),a
        ld (turn_back),a
        ld de,CACHE_PAGE*256
        ld h,FIRST_PAGE
move_page:
        rst slot
        ld l,SONG_TRACK
        push hl
        pop ix
        ld c,(ix+T_PORT+1)
        ld b,(ix+T_QUIETER)
        push bc
        ld c,TRACK_BYTES
        ld a,h
        cp CACHE_PAGE
        jr nc,piece_found
        ld c,ROOM
        ld l,EFFECT_TRACK-ROOM
piece_found:
        call move_piece
        pop bc
        ld (ix+T_PORT+1),c
        ld (ix+T_QUIETER),b
        inc h
        ld a,h
        cp PCM_PAGE+1
        jr nz,move_page
        ld hl,song_period
        ld c,SONG_STATE_BYTES

; C bytes, a multiple of 3, at HL. DE: where they wait, if that room has space.
move_piece:
        rst slot
        call feed
        ld a,ROOM
        sub e
        cp c
        ld b,0
        jr nc,turn
        inc d
        ld e,b
turn:   nop
move_six:
        rst slot
        rept 3
        ldi
        endm
        jp po,turn_back
        rept 3
        ldi
        endm
        jp pe,move_six
turn_back:
        nop
        jp slot

jingle_ticks:   dw 0
song_waits:     db 0,0

        end_part
jingle_part_end:
