; Writing to the chips for the track that has been entered.
; A routine here that writes a register starts near the beginning of a slot and ends that slot. The way into the next
; one takes the 39 cycles that the FM chip needs after a write, so nothing has to ask whether it is busy.

; E: a register of the channel. B: its value, which for a level has bit 7 set if the music's volume acts on it.
send_register:
        ld a,e
        cp 0xB4
        jr nc,send_pan
        and 0xF0
        cp 0x40
        jr nz,send
send_level:
        ld a,b
        sub 0x80
        jr c,send
        add a,(ix+T_QUIETER)
        ld b,a
        jp p,send
        ld b,0x7F
send:   ld (iy+0),e
        ld (iy+1),b
        jp slot

send_pan:
        bit IS_EFFECT,d
        call nz,steer
        call send
        bit 1,e
        ret z
        ld a,(dac_needed)
        or a
        ret z

; The DAC takes the place of FM channel 6. Effects' samples need it on and in their own speakers. Keeps C, D and HL.
update_dac:
        rst slot
        ld a,(FM6_PAGE*256+SONG_TRACK+T_PORT+1)
        ld e,a                          ; bit 6: the song has the channel
        ld a,(dac_needed)
        or a
        ld b,0x80
        jr nz,dac_chosen
        ld b,a
        bit 6,e
        jr z,dac_chosen
        ld a,(SECOND_SHADOW+0x2B)
        ld b,a
dac_chosen:
        push de
        rst slot
        ld e,0x2B
        call send_common
        pop de
        ld a,(dac_needed)
        or a
        ld a,(SECOND_SHADOW+0xB6)
        jr z,dac_pan_as_song
        and 0x3F
dac_sides:
        or 0xC0                         ; `set_dac_sides` sets the operand
        jr dac_pan_chosen
dac_pan_as_song:
        bit 6,e
        jp z,slot
dac_pan_chosen:
        ld b,a
        rst slot
        ld a,0xB6
        ld (YM+2),a
        ld a,b
        ld (YM+3),a
        jp slot

set_key_soon:
        rst slot
; B: the operators that are on, in its high bits.
set_key:
        ld (ix+T_KEY),b
        bit 6,(ix+T_PORT+1)
        jp z,slot
        ld a,b
        or (ix+T_KEY_CODE)
        ld b,a
        ld e,0x28
send_common:
        ld a,e
        ld (YM),a
        ld a,b
        ld (YM+1),a
        jp slot

send_fm_pitch:
        ld a,0xA4
        add a,c
        ld e,a
        ld b,(ix+T_PITCH+1)
        ld (iy+0),e
        ld (iy+1),b
        res 2,e
        ld b,(ix+T_PITCH)
        ld (iy+0),e
        ld (iy+1),b
        jp slot

; B: channel 3's mode. The next slot writes it.
send_mode:
        bit 6,(ix+T_PORT+1)
        ret z
        ld a,b
        or TIMER_RUNS
        ld i,a
        ret

send_psg_volume:
        ld a,(ix+T_VOLUME)
        add a,(ix+T_QUIETER)
        cp 15
        jr c,psg_volume_found
        ld a,15
psg_volume_found:
        or c
        or 0x10
        ld (iy+0),a
        jp slot

; The noise channel's mode counts as its pitch.
send_psg_pitch:
        ld e,(ix+T_PITCH)
        ld a,e
        and 15
        or c
        ld (iy+0),a
        cp 0xE0
        jp nc,slot
        ld a,e
        and 0xF0
        or (ix+T_PITCH+1)
        rept 4
        rrca
        endm
        ld (iy+0),a
        jp slot

feed_between:
        call feed
        jp slot
