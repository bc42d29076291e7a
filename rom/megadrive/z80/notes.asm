; The commands of an FM track that are written out for speed, so that a tick in which every channel changes its
; instrument still ends before the next. Each leaves 39 cycles from a value to the next register's number.

key_off:
        ld (ix+T_KEY),0
        bit 6,(ix+T_PORT+1)
        jp z,slot_next
        ld a,0x28
        ld (YM),a
        ld a,(ix+T_KEY_CODE)
        ld (YM+1),a
        jp slot_next

note:   bit 6,(ix+T_PORT+1)
        jr z,note_unheard
        ld b,(ix+T_KEY_CODE)
        ld a,(ix+T_KEY)
        or a
        jr z,note_pitch
        ld a,0x28
        ld (YM),a
        ld a,b
        ld (YM+1),a
note_pitch:
        ld a,0xA4
        add a,c
        ld e,a
        ld (iy+0),e
        ld a,(ix+T_PITCH+1)
        ld (iy+1),a
        rst slot
        res 2,e
        ld (iy+0),e
        ld a,(ix+T_PITCH)
        ld (iy+1),a
        ld (ix+T_KEY),0xF0
        ld a,0x28
        ld (YM),a
        ld a,b
        or 0xF0
        ld (YM+1),a
        jp slot_next
note_unheard:
        ld (ix+T_KEY),0xF0
        jp slot_next

; E: the register. B: how much quieter the track is.
copy_level macro
        fetch
        ld (de),a
        or a
        jp p,$+10
        add a,b                         ; with bit 7 set, it carries if the sum is past 0x7F
        jr nc,$+4
        ld a,0xFF
        and 0x7F
        ld (iy+0),e
        ld (iy+1),a
        endm

levels: bit IS_EFFECT,d
        jp nz,effect_levels
        call send_levels
        jp slot_next

; From the four bytes at HL.
send_levels:
        ld a,0x40
        add a,c
        ld e,a
        ld b,(ix+T_QUIETER)
        rst slot
        copy_level
        set 2,e
        rst slot
        copy_level
        set 3,e
        copy_level
        rst slot
        res 2,e
        copy_level
        ret

; From BC to the port at HL and the shadow at DE. With a step of E, it takes 51 cycles.
copy_register macro
        ld a,(bc)
        ld (hl),e
        inc l
        ld (hl),a
        dec l
        ld (de),a
        inc c
        endm

; The registers are in an order in which most differ from the last by one bit.
instrument:
        call fetch_far
        push hl
        rst slot
        push bc
        ld a,(bank)
        cp b
        call nz,map_instrument
        ld a,0xB0
        add a,c
        ld b,d
        ld c,e
        ld e,a
        ld d,(ix+T_SHADOW)
        push iy
        pop hl
        copy_register                   ; 0xB0
        rst slot
        res 7,e
        copy_register                   ; 0x30
        set 2,e
        copy_register                   ; 0x34
        set 3,e
        copy_register                   ; 0x3C
        rst slot
        res 2,e
        copy_register                   ; 0x38
        set 6,e
        copy_register                   ; 0x78
        set 2,e
        copy_register                   ; 0x7C
        rst slot
        res 3,e
        copy_register                   ; 0x74
        res 2,e
        copy_register                   ; 0x70
        res 4,e
        copy_register                   ; 0x60
        rst slot
        set 2,e
        copy_register                   ; 0x64
        set 3,e
        copy_register                   ; 0x6C
        res 2,e
        copy_register                   ; 0x68
        rst slot
        ld a,e
        sub 0x10
        ld e,a
        copy_register                   ; 0x58
        set 2,e
        copy_register                   ; 0x5C
        res 3,e
        copy_register                   ; 0x54
        rst slot
        res 2,e
        copy_register                   ; 0x50
        ld a,e
        add a,0x30
        ld e,a
        copy_register                   ; 0x80
        set 2,e
        copy_register                   ; 0x84
        rst slot
        set 3,e
        copy_register                   ; 0x8C
        res 2,e
        copy_register                   ; 0x88
        pop bc
        pop hl
        ld a,b
        cp (ix+T_BANK)
        jp z,slot_next
        jp remap_next

map_instrument:
        ld a,b
        call set_bank
        jp slot
