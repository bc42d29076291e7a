; The part that plays an effect higher or lower. T_PITCH keeps what its stream gave, and the chip gets a multiple.

pitch_part:

; B: FM_PITCH or NOTE.
bent_fm_command:
        bit 6,b
        jr z,bent_pitch
        ld b,0
        call set_key_soon
        call send_bent
        ld b,0xF0
        call set_key
        jp next
bent_pitch:
        call send_bent
        jp next

; Keeps C, D and HL.
send_bent:
        ld a,c
        cp 0xE0
        jp z,send_pitch
        rst slot
        push hl
        push de
        ld e,(ix+T_PITCH)
        ld d,(ix+T_PITCH+1)
        push de
        push bc
        ld a,d
        and 7
        ld d,a                          ; DE: the frequency without its block, or the period
        ld hl,0
        ld c,(ix+T_BEND)
        ld b,4
multiply:
        rst slot
        rept 2
        srl c
        jr nc,$+3
        add hl,de
        srl h
        rr l
        endm
        djnz multiply
        adc hl,de                       ; the carry rounds it
        rst slot
        pop bc
        ld a,(ix+T_PITCH+1)
        rept 3
        rrca
        endm
        and 7
        add a,(ix+T_OCTAVES)
        ld b,a
; The pitch is now HL times 2 to the power of B. It has to be written with B below D, and H below E.
        ld de,0x0808
        bit 7,c
        jr z,fit
        ld de,0x0104
        jr fit
halve:  srl h
        rr l
        inc b
fit:    rst slot
        bit 7,b
        jr nz,halve
        ld a,h
        cp e
        ld a,b
        jr nc,too_long
        cp d
        jr c,fitted
        add hl,hl
        dec b
        jr fit
too_long:
        inc a
        cp d
        jr c,halve
        ld a,d                          ; the chip's highest value
        dec a
        ld h,e
        ld l,0
        dec hl
fitted: rept 3
        add a,a
        endm
        or h
        ld (ix+T_PITCH+1),a
        ld (ix+T_PITCH),l
        call send_pitch
        pop de
        ld (ix+T_PITCH),e
        ld (ix+T_PITCH+1),d
        pop de
        pop hl
        jp slot

        end_part
pitch_part_end:
