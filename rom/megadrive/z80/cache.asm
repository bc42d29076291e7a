; The cache of the song's samples. Each read of the ROM holds up the 68000, and a song plays the same few drums all the
; time. The packer gives their busiest blocks a place in the rooms, and a block is copied there when it is first heard.

CACHE_UNIT equ BLOCK/2
EMPTY equ 0x80                  ; a place's first byte until then; no sample has this value

; The pass for all of the song's sample but its quiet end.
song_pass:
        ld a,(cached_blocks)
        or a
chosen_pass:
        jp z,copy_block                 ; `choose_pass` sets the operand
        rst slot
        push hl
        ld hl,cached_blocks
        dec (hl)
        ld hl,(cache_next)
        ld a,(sample_step)
        ld c,a
        ld b,h
        add a,l
        cp ROOM
        jr c,next_place_found
        xor a
        inc b
next_place_found:
        ld (cache_next),a
        ld a,b
        ld (cache_next+1),a
        rst slot
        ld b,l
        call room_is_free
        jr nz,source_found
        ld l,b
        ld a,(hl)
        cp EMPTY
        ex de,hl
        jr nz,source_found
        push de
        call copy_bytes
        pop de
source_found:
        pop hl
        xor a
        jr chosen_pass

; H: its page. Returns with Z if so. Changes L.
room_is_free:
        ld l,HOLDS_PART
        ld a,(jingle_runs)
        or (hl)
        ret

; Copies C bytes, a multiple of 8, from HL to DE.
copy_bytes:
        ld b,0
copy_eight:
        rst slot
        rept 8
        ldi
        endm
        jp pe,copy_eight
        jp slot

empty_cache:
        ld h,CACHE_PAGE
empty_room:
        rst slot
        call room_is_free
        jr nz,room_emptied
        rst slot
        ld a,ROOM-CACHE_UNIT
empty_unit:
        ld l,a
        ld (hl),EMPTY
        sub CACHE_UNIT
        jr nc,empty_unit
room_emptied:
        inc h
        ld a,h
        cp PCM_PAGE+1
        jr nz,empty_room
        jp slot

; For the sample's rate and the music's volume. Keeps HL.
choose_pass:
        rst slot
        ld de,copy_block
        ld bc,copy_scaled
        ld a,(sample_step)
        cp BLOCK
        jr z,rate_chosen
        ld de,copy_half
        ld bc,copy_half_scaled
rate_chosen:
        ld a,(applied)
        cp 2
        jr c,pass_chosen
        ld d,b
        ld e,c
pass_chosen:
        ld (chosen_pass+1),de
        jp slot
