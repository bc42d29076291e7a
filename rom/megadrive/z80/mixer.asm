; Mixing. There are four voices, the song's and three for effects, and time to mix three of them.

; A voice: the address and bank of its next block, and the blocks left. The count's high byte is one too many unless
; the low one is 0, so that it is 0 only once the voice has ended.
V_LEFT equ 3
V_LEFT_HIGH equ 4
; An effect's voice goes on with those five bytes as they started. The address's low bits are free, and hold its mode.
V_MODE equ 5
VOICE_BYTES equ 10
; The bits of a mode, as in mega_formats::sound::mode and then those of its volume.
LOOPS equ 0
HALF_RATE equ 1
SCALING equ 0x1C                ; 0, or a row of `scalings` from 1
MUTED equ 5

; The samples in the ring at which a tick stops to mix. At FULL_LEVEL there is just room for a block. The song's voice
; alone can wait for LOW_LEVEL, which outlasts a track, a block's mixing and a 60 Hz vblank before `park` holds
; a sample at LONE_RESERVE.
FULL_LEVEL equ 256-BLOCK
LOW_LEVEL equ 120
LONE_RESERVE equ 40
; After a PSG track, the next is shorter than an FM track can be by at least this many slots.
SHORT_TRACK_GRACE equ 16
; The laps of the ring by which the effects' tick may be late before a voice is left out.
STARVED_LAPS equ 6

; C: the offset of the track that has just run.
feed_if_low:
        ld a,(ring_end+1)
        exx
        sub c
        exx
        dec a
        bit 7,c
        jr z,tick_level
        add a,SHORT_TRACK_GRACE
        ret c
tick_level:
        cp FULL_LEVEL                   ; `count_sounding` sets the operand
        ret nc

; Mixes a block if the ring has room, and returns with carry if it has none. Changes the bank but no register.
feed:   exx
        ld a,c
        exx
ring_end:
        sub 0                           ; the operand is where the next block goes
        cp BLOCK
        ret c
        push bc
        push de
        push hl
        rst slot
        ld hl,copy_block
        ld (pass+1),hl
        ld hl,overloaded
        ld a,(hl)
        or a
        ld b,3
        jr z,song_voice
        dec (hl)
        dec b

; B: the voices that may still be mixed. The song's is the first to go unheard.
song_voice:
        ld a,(sample_voice+V_LEFT)
        dec a
        ld hl,quiet_blocks
        cp (hl)
        sbc a,a
        ld e,a
        ld a,(sample_voice+V_LEFT_HIGH)
        ld c,a
        rst slot
        inc c
        dec c
        call nz,mix_song
; Each of these takes VOICE_BYTES too, and `choose_mixer` sets what it calls.
effect_voices:
        ld a,(voices+V_LEFT_HIGH)
        ld hl,voices
        or a
        call nz,mix_effect
        ld a,(voices+VOICE_BYTES+V_LEFT_HIGH)
        ld hl,voices+VOICE_BYTES
        or a
        call nz,mix_effect
        ld a,(voices+2*VOICE_BYTES+V_LEFT_HIGH)
        ld hl,voices+2*VOICE_BYTES
        or a
        call nz,mix_effect
        rst slot

        ld hl,stale_blocks
        ld a,(pass+2)
        cp copy_block>>8                ; every pass leaves it at add_block
        jr z,silence
        ld (hl),4
block_done:
        ld hl,ring_end+1
        ld a,(hl)
        add a,BLOCK
        ld (hl),a
        jr nc,same_lap
        ld hl,ring_laps
        inc (hl)
        rst slot
        ld a,(stalled+1)                ; a mix that only just keeps up would starve commands and ticks
        add a,(hl)
        ld hl,effects_due+1
        sub (hl)
        sub STARVED_LAPS
        jp m,same_lap
        ld a,8
        ld (overloaded),a
same_lap:
        pop hl
        pop de
        pop bc
        rst slot
        or a
        ret

silence:
        ld a,(hl)
        or a
        jr z,block_done
        dec (hl)
        ld a,(ring_end+1)
        ld l,a
        ld h,RING
        ld bc,BLOCK/8*256
silent_slot:
        rst slot
        rept 8
        ld (hl),c
        inc l
        endm
        djnz silent_slot
        rst slot
        jr block_done

; C: the high byte of its blocks left. E: 0xFF if the low one is within its quiet end, or else 0.
mix_song:
        ld a,(song_runs)
        or a
        ret z
        ld a,c
        and e
        dec a
        ld a,(sample_step)
        ld c,a
        ld hl,song_pass
        jr nz,song_pass_found
        ld c,BLOCK/2
        ld hl,copy_quiet
song_pass_found:
        ld a,(sounding)
        cp b
        ex de,hl
        ld hl,sample_voice
        jr nc,skip_song
        ld (pass+1),de
        jr mix_voice
skip_song:
        xor a
        ld (cached_blocks),a
        jr skip_voice

mix_effect:
        ld c,BLOCK
        inc b
        djnz mix_voice
skip_voice:
        rst slot
        ld a,(hl)
        add a,c
        ld (hl),a
        inc hl
        inc hl
        call c,voice_page
        inc hl
        dec (hl)
        call z,voice_count
        jp slot

; HL: the voice. C: the bytes of one of its blocks.
mix_voice:
        claim_bus
        dec b
        push bc
        ld e,(hl)
        ld a,e
        add a,c
        ld (hl),a
        inc hl
        ld d,(hl)
        inc hl
        ld c,(hl)
        call c,voice_page
        inc hl
        dec (hl)
        call z,voice_count
        ld a,(bank)
        cp c
        jr z,voice_mapped
        rst slot
        ld a,c
        call set_bank
voice_mapped:
        ld a,(ring_end+1)
        ld l,a
        ld h,RING
pass:   jp 0

voice_page:
        dec hl
        inc (hl)
        inc hl
        ret nz
        inc (hl)
        dec hl
        ld (hl),0x80
        inc hl
        ret

voice_count:
        inc hl
        dec (hl)
        ret nz
        inc hl
        bit LOOPS,(hl)
        jp nz,rewind
; Notes how many voices' time the effects take, and how low that lets the ring run. Changes HL.
count_sounding:
        push bc
        ld b,0
        ld hl,voices+V_LEFT_HIGH
count_voice:
        rst slot
        ld a,(hl)
        inc l
        or a
        jr z,voice_counted
        inc b
        ld a,(hl)
        and SCALING
        jr z,voice_counted
        inc b
voice_counted:
        ld a,l
        add a,VOICE_BYTES-1
        ld l,a
        cp 3*VOICE_BYTES
        jr c,count_voice
        rst slot
        ld a,b
        ld (sounding),a
        or a
        ld a,FULL_LEVEL
        ld b,BLOCK
        jr nz,levels_found
        ld a,(lone_level)
        ld b,LONE_RESERVE
levels_found:
        ld (tick_level+1),a
        ld a,b
        ld (reserve+1),a
        pop bc
        jp slot

; Shows bank A of the first 4 MiB at 0x8000. Changes HL.
set_bank:
        ld (bank),a
        ld hl,BANK_REGISTER
        rept 6
        ld (hl),a
        rrca
        endm
        ld (hl),a
        ld (hl),l
        ld (hl),l
        ret

; A pass goes over one block, from the ROM at DE to the ring at HL. A read of the ROM takes about 3 cycles more.

; Waits for the timer but leaves its flag set, which starts a run of counted slots.
first_counted macro
        ld a,(YM)
        rra
        jr nc,$-4
        rst counted_slot
        endm

last_counted macro
        rst counted_slot
        exx
        clear_timer
        exx
        endm

; Follows an addition, and stores its result in the ring, or the nearest value to it.
store_clipped macro
        jp po,$+7
        ld a,0x7F
        adc a,0
        ld (hl),a
        inc l
        endm

copy_block:
        rst slot
        ex de,hl
        ld bc,BLOCK-3
        rept 7
        ldi
        endm
copy_run:
        first_counted
        rept 11
        ldi
        endm
        last_counted
        rept 7
        ldi
        endm
        jp pe,copy_run
        rst slot
        rept 3
        ldi
        endm
first_pass_done:
        ld hl,add_block
        ld (pass+1),hl
        pop bc
        ret

copy_scaled:
        ld b,GAIN
scaled_slot:
        rst slot
        rept 4
        ld a,(de)
        inc e
        ld c,a
        ld a,(bc)
        ld (hl),a
        inc l
        endm
        ld a,l
        and BLOCK-1
        jp nz,scaled_slot
        rst slot
        jr first_pass_done

; A sample at half rate has half a block's bytes, and each is played twice.
copy_half:
        ld b,BLOCK/8
half_slot:
        rst slot
        rept 4
        ld a,(de)
        inc e
        ld (hl),a
        inc l
        ld (hl),a
        inc l
        endm
        djnz half_slot
        rst slot
        jr first_pass_done

copy_half_scaled:
        ld b,GAIN
half_scaled_slot:
        rst slot
        rept 2
        ld a,(de)
        inc e
        ld c,a
        ld a,(bc)
        ld (hl),a
        inc l
        ld (hl),a
        inc l
        endm
        ld a,l
        and BLOCK-1
        jr nz,half_scaled_slot
        jr first_pass_done

; A block of a sample's quiet end holds differences in four bits each, plus 8, and starts from 0. C: the last sample.
add_difference macro
        and 15
        add a,c
        sub 8
        ld c,a
        ld a,(bc)
        ld (hl),a
        inc l
        endm

; 50 cycles.
low_difference macro
        ld a,(de)
        add_difference
        endm

; 70 cycles.
high_difference macro
        ld a,(de)
        inc e
        rept 4
        rrca
        endm
        add_difference
        endm

two_differences macro
        low_difference
        high_difference
        endm

copy_quiet:
        rst slot
        ld bc,GAIN*256
quiet_run:
        first_counted
        two_differences
        two_differences
        rst counted_slot
        two_differences
        low_difference
        rst counted_slot
        high_difference
        two_differences
        low_difference
        rst counted_slot
        high_difference
        two_differences
        last_counted
        two_differences
        ld a,l
        and BLOCK-1
        jp nz,quiet_run
        rst slot
        jp first_pass_done

lone_level:     db 0                    ; `tick_level` while no effect sounds; the 68000 fills it in
