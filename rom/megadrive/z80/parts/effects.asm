; The part that every effect needs: lending it channels, and adding its sample to the others.

effects_part:

; As for `do_track`.
do_effect_track:
        call do_track
; HL and IX: an effect's track, which has not begun. Keeps H.
borrow: ld (ix+T_SHADOW),NO_SHADOW
        ld (ix+T_KEY),0xFF
        xor a
        ld (ix+T_QUIETER),a
        ld (ix+T_SIDES),a
        rst slot
        ld l,SONG_TRACK+T_PORT+1
        bit 6,(hl)
        ret z
        ld (hl),NOWHERE>>8
        ld a,(borrowed)
        inc a
        ld (borrowed),a
        ld a,h
        cp FM6_PAGE
        jp z,update_dac
        ret

; The channel's page.
do_stop_effect:
        ld h,(hl)
        ld l,SONG_TRACK+T_PORT+1
        bit 6,(hl)
        ret nz
        ld l,EFFECT_TRACK
        jp hush_track

; Ends the effect's track at IX: the song's gets its port again, and the chip all that the song has last set.
give_back:
        ld hl,borrowed
        dec (hl)
        rst slot
        ld h,(ix+T_PAGE)
        ld l,SONG_TRACK+T_PORT
        ld a,(ix+T_PORT)
        ld (hl),a
        inc l
        ld a,(ix+T_PORT+1)
        ld (hl),a
; H: a channel's page.
send_channel:
        ld l,SONG_TRACK
        call enter
        rst slot
        bit 7,c
        jr z,give_back_fm
        call send_psg_pitch
        jp send_psg_volume
give_back_fm:
        ld a,0x30
        add a,c
        ld e,a
give_back_register:
        call feed_between
        ld a,(de)
        ld b,a
        push de
        call send_register
        pop de
        ld a,e
        add a,4
        ld e,a
        and 0xFC
        cp 0xA0
        jr nz,give_back_more
        set 4,e
give_back_more:
        cp 0xB8
        jr nz,give_back_register
        rst slot
        call send_fm_pitch
        ld a,(ix+T_PAGE)
        cp FM3_PAGE
        call z,give_back_operators
        ld b,(ix+T_KEY)
        call set_key_soon
        ld a,(ix+T_PAGE)
        cp FM6_PAGE
        jp z,update_dac
        ret

give_back_operators:
        ld a,(FIRST_SHADOW+0x27)
        ld b,a
        call send_mode
        ld e,0xAC
give_back_operator:
        rst slot
        ld a,(de)
        ld b,a
        call send
        res 2,e
        ld a,(de)
        ld b,a
        call send
        ld a,e
        add a,5
        ld e,a
        cp 0xAF
        jr nz,give_back_operator
        ret

; An effect keeps its levels, which the packer always gives together, so that its volume can change.
effect_levels:
        ld d,(ix+T_PAGE)
        ld e,EFFECT_TRACK+T_LEVELS
keep_level:
        fetch
        ld (de),a
        inc e
        bit 0,e
        jr nz,keep_level
        rst slot
        ld a,e
        cp EFFECT_TRACK+T_LEVELS+4
        jr nz,keep_level
        ld d,(ix+T_SHADOW)
        push hl
        call send_kept_levels
        pop hl
        jp slot_next

send_kept_levels:
        ld h,(ix+T_PAGE)
        ld l,EFFECT_TRACK+T_LEVELS
        jp send_levels

; B: an effect's register 0xB4, which gets the speakers that the game has chosen.
steer:  ld (ix+T_PAN),b
        ld a,(ix+T_SIDES)
        or a
        jr z,steered
        xor b
        and 0xC0
        xor b
        ld b,a
steered:
        jp slot

; The voice's number, and the five bytes for its V_MODE.
do_voice:
        ld a,(hl)
        add a,a
        ld e,a
        add a,a
        add a,a
        add a,e
        add a,V_MODE
        ld e,a
        inc l
        ld d,voices>>8
        push de
        call copy_four
        ldi
        pop hl
        push hl
        call rewind
        pop hl
        call choose_mixer
        ld a,0xC0
; A: the high bits of register 0xB6.
set_dac_sides:
        ld hl,dac_sides+1
        cp (hl)
        ld (hl),a
        ld hl,dac_needed
        ld a,(hl)
        ld (hl),2
        jp nz,update_dac
        or a
        jp z,update_dac
        ret

; Once effects' samples have ended and left the ring.
release_dac:
        ld a,(sounding)
        or a
        ld hl,dac_needed
        jr nz,keep_dac
        dec (hl)
        jp z,update_dac
        jp slot
keep_dac:
        ld (hl),2
        jp slot

; HL: a voice's V_MODE. Keeps BC and DE.
rewind: rst slot
        push bc
        push de
        ld d,h
        ld a,l
        sub V_MODE
        ld e,a
        ld a,(hl)
        and 256-BLOCK
        ld (de),a
        inc l
        inc e
        rst slot
        call copy_four
        pop de
        pop bc
        jp slot

; HL: a voice's V_MODE.
choose_mixer:
        ld a,(hl)
        ld h,0
        ld de,effect_voices+VOICE_BYTES-2-V_MODE
        add hl,de
        ld de,mix_effect
        bit HALF_RATE,a
        jr z,$+5
        ld de,mix_half
        and SCALING|1<<MUTED
        jr z,$+5
        ld de,mix_quieter
        ld (hl),e
        inc hl
        ld (hl),d
        jp count_sounding

; As `mix_effect`.
mix_half:
        ld c,BLOCK/2
        inc b
        dec b
        jp z,skip_voice
        rst slot
        ld a,(pass+2)
        cp copy_block>>8
        ld de,copy_half
        jr z,$+5
        ld de,add_half
        ld (pass+1),de
        jp mix_voice

; 78 cycles.
add_twice macro
        ld a,(de)
        inc e
        ld c,a
        add a,(hl)
        store_clipped
        ld a,c
        add a,(hl)
        store_clipped
        endm

add_half:
        ld b,BLOCK/8
half_run:
        first_counted
        add_twice
        add_twice
        last_counted
        add_twice
        add_twice
        djnz half_run
        rst slot
        jp first_pass_done

; 42 cycles. An overflow becomes 0x7F plus the carry, which is set if both were negative.
add_sample macro
        ld a,(de)
        add a,(hl)
        jp po,$+5
        ld a,c
        adc a,b
        ld (hl),a
        inc e
        inc l
        endm

add_five macro
        rept 5
        add_sample
        endm
        endm

add_four macro
        rept 4
        add_sample
        endm
        endm

add_block:
        rst slot
        ld bc,0x007F
        add_sample                      ; only one, to make up for the slots that chose the voice
        rept 3
        first_counted
        add_five
        rst counted_slot
        add_five
        rst counted_slot
        add_five
        last_counted
        add_four
        endm
        rst slot
        add_four
        rst slot
        add_sample
        add_sample
        pop bc
        ret

        end_part
effects_part_end:
