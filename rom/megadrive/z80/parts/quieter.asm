; The part that turns an effect's sample down. There is no memory for a table of gains, so each value is shifted, which
; takes the time of two voices.

quieter_part:

; Where the voice's V_MODE is in its page, and the mode's bits of volume.
do_sample_volume:
        ld a,(hl)
        inc l
        ld c,(hl)
        ld h,voices>>8
        ld l,a
        ld a,(hl)
        and 255-SCALING-(1<<MUTED)
        or c
        ld (hl),a
        jp choose_mixer

; As `mix_effect`. It first writes the pass that suits the voice.
mix_quieter:
        rst slot
        push hl
        ld de,V_MODE
        add hl,de
        ld e,(hl)
        pop hl
        ld c,BLOCK
        ld a,0x1C                       ; inc e
        bit HALF_RATE,e
        jr z,step_chosen
        ld c,BLOCK/2
        xor a                           ; nop
step_chosen:
        ld (first_step),a
        ld a,(overloaded)               ; this is the voice whose loss saves most
        or a
        jr nz,$+4
        bit MUTED,e
        jp nz,skip_voice
        ld a,b
        cp 2
        jp c,skip_voice
        rst slot
        dec b
        push bc
        push hl
        ld a,(pass+2)
        cp copy_block>>8
        ld a,0xBF                       ; cp a, which keeps A and does not overflow
        jr z,$+4
        ld a,0x86                       ; add a,(hl)
        ld (first_scaling+SCALING_BYTES),a
        ld (second_scaling+SCALING_BYTES),a
        ld hl,quieter_block
        ld (pass+1),hl
        ld a,e
        and SCALING
        ld e,a
        rrca
        add a,e
        add a,(scalings-SCALING_BYTES) & 255
        ld l,a
        push hl
        ld e,first_scaling & 255
        call copy_scaling
        pop hl
        ld e,second_scaling & 255
        call copy_scaling
        pop hl
        pop bc
        jp mix_voice

copy_scaling:
        rst slot
        ld d,h
        ld bc,SCALING_BYTES
        ldir
        ret

SCALING_BYTES equ 6
quieter_block:
        ld b,BLOCK/2
quieter_slot:
        rst slot
        ld a,(de)
first_step:
        inc e
first_scaling:
        ds SCALING_BYTES+1
        store_clipped
        ld a,(de)
        inc e
second_scaling:
        ds SCALING_BYTES+1
        store_clipped
        djnz quieter_slot
        rst slot
        jp first_pass_done

; Three quarters, a half, a quarter and an eighth.
scalings:
        ld c,a
        sra c
        sra c
        sub c

        sra a
        ds 4

        sra a
        sra a
        ds 2

        sra a
        sra a
        sra a

        end_part
quieter_part_end:
