; The part that changes an effect's volume, pitch and pan as it plays.

controls_part:

; The high bits of register 0xB6, for all effects' samples.
do_sample_pan:
        ld a,(hl)
        jp set_dac_sides

; These take a set of channels, a value for those of FM and a value for those of the PSG, in two bytes each.
do_pitch:
        ld de,set_pitch
        jr each_channel
do_volume:
        ld de,set_volume
        jr each_channel
do_pan: ld de,set_pan
each_channel:
        ld (setter+1),de
        ld c,(hl)
        inc l
        ld b,(hl)
        inc l
        ld (values+1),hl
        ld h,FIRST_PAGE
next_channel:
        rst slot
        srl b
        rr c
        call c,control
        inc h
        ld a,b
        or c
        jr nz,next_channel
        ret

; H: the page of a channel, which the effect may have given back already.
control:
        ld l,SONG_TRACK+T_PORT+1
        bit 6,(hl)
        ret nz
        push bc
        push hl
        ld l,EFFECT_TRACK
        call enter
        rst slot
values: ld hl,0
        bit 7,c
        jr z,value_found
        inc l
        inc l
value_found:
        ld e,(hl)
        inc l
        ld b,(hl)
        ld a,(ix+T_KEY)
        inc a
setter: call 0
        rst slot
        call feed
        pop hl
        pop bc
        ret

; These have their value in E and B. They are called with Z if the track has not begun, and so has nothing to send yet.
set_pitch:
        ld (ix+T_BEND),e
        ld (ix+T_OCTAVES),b
        ld (ix+T_SHADOW),NO_SHADOW|1<<IS_BENT
        ret z
        ld a,c
        cp 0xE0                         ; setting the noise's mode would restart it
        ret z
        jp send_bent

set_volume:
        ld (ix+T_QUIETER),e
        ret z
        rst slot
        bit 7,c
        jp nz,send_psg_volume
        jp send_kept_levels

set_pan:
        ld (ix+T_SIDES),e
        ret z
        bit 7,c
        ret nz
        rst slot
        ld a,0xB4
        add a,c
        ld e,a
        ld b,(ix+T_PAN)
        jp send_pan

        end_part
controls_part_end:
