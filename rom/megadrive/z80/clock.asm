; Slots, the gate that keeps the Z80 off the 68000's bus, and time.
; The alternate registers are the slots' own: HL' is the chip's address port, DE' its data port, BC' the next sample.
; I holds register 0x27, which has the mode of FM channel 3 as well as the timer's controls.

send_sample macro
        ld a,(bc)
        inc c
        xor 0x80
        ld (de),a
        endm

clear_timer macro
        ld (hl),0x27
        ld a,i
        ld (de),a
        ld (hl),0x2A
        endm

; Goes before any use of the ROM or the PSG. The flag falls before the gate is passed, so the 68000 cannot miss both.
claim_bus macro
        xor a
        ld (off_bus),a
        rst slot
        endm

; 108 cycles. The 68000 shuts the gate by turning both `ret`s into `nop`s, and then waits for `off_bus`.
        ds 0x08-$
slot:   exx
        bit 0,(hl)
        jr z,$-2
        clear_timer
        send_sample
        exx
gate:   ret
        jp park

; 54 cycles, for the mixer's runs of counted slots, which leave the timer alone.
        ds 0x20-$
counted_slot:
        exx
        send_sample
        exx
counted_gate:
        ret
        exx
        clear_timer
        exx

; Blocks for which a held sample costs a voice.
RESPITE equ 64
; A frame that is parked for this many slots has no time for three voices. Only a 50 Hz one can be.
LONG_PARK equ 56

; Plays what is in the ring while the gate is shut. It leaves enough to play while the next block is mixed, and holds
; the last sample instead.
park:   ld a,1
        ld (off_bus),a
        exx
        ld a,c
        ld (parked_at+1),a
park_slot:
        ld a,(ring_end+1)
        sub c
        dec a
reserve:
        cp BLOCK                        ; `count_sounding` sets the operand
        jr nc,parked
        dec c
        ld a,RESPITE
        ld (overloaded),a
        ld hl,(stalled)
        inc hl
        ld (stalled),hl
        ld hl,YM
parked: ld a,(gate)
        or a
        jr nz,unpark
        bit 0,(hl)
        jr z,$-2
        clear_timer
        send_sample
        jr park_slot
unpark: ld a,c
        exx
parked_at:
        sub 0
        cp LONG_PARK
        jr c,unparked
        ld a,(overloaded)               ; trying the third voice again would only hold another sample
        or a
        jr z,unparked
        ld a,RESPITE
        ld (overloaded),a
unparked:
        xor a
        ld (off_bus),a
        jp slot

; A clock is when it is next due and then its period, in slots, each with two bytes of fraction first. They lie here so
; as to be in one page.
effects_clock:  dw 0
effects_due:    dw 0
                db 0
effects_period: db 0,0,0                ; the 68000 fills in all but its lowest byte
song_clock:     dw 0
song_due:       dw 0
song_period:    dw 0,0

; The song's sample. It follows the period so that a jingle can put both aside at once.
sample_voice:   ds 6                    ; a voice, up to its mode
quiet_blocks:   db 0                    ; at its end
sample_step:    db BLOCK                ; the bytes of any other block
cached_blocks:  db 0                    ; how many of the next ones have a place in the cache
cache_next:     dw 0                    ; the first of those places
SONG_STATE_BYTES equ $-song_period

; DE: the slots that have passed. Changes HL.
now:    exx
        ld a,c
        exx
        ld e,a
        ld hl,ring_end+1
        cp (hl)
        ld a,(ring_laps)
        adc a,0
        ld d,a
        ld hl,(stalled)
        add hl,de
        ex de,hl
        ret

; Makes a clock due one period later. HL: the clock. A: the high byte of minus its lateness. DE: now.
wind:   cp 0xF0
        jr nc,wind_on
        push hl                         ; a third of a second behind: give up catching up
        inc l
        inc l
        ld (hl),e
        inc l
        ld (hl),d
        pop hl
wind_on:
        ld d,h
        ld a,l
        add a,4
        ld e,a
        ld a,(de)
        add a,(hl)
        ld (hl),a
        rept 3
        inc l
        inc e
        ld a,(de)
        adc a,(hl)
        ld (hl),a
        endm
        jp slot

; HL: minus its lateness. DE: now.
song_tick:
        rst slot
        ld a,h
        cp 0xFC
        jr nc,song_on_time
        ld hl,overloaded
        ld (hl),8
song_on_time:
        ld hl,song_clock
        call wind
        call song_tracks
        jp idle

; Sixty times a second.
effects_tick:
        rst slot
        ld a,h
        ld hl,effects_clock
        call wind
        ld a,(borrowed)
        or a
        call nz,effect_tracks
        ld a,(dac_needed)
        or a
        call nz,release_dac
        ld a,(fade_moves)
        or a
        call nz,fade
        ld a,(jingle_runs)
        or a
        call nz,count_jingle
        jp idle

off_bus:        db 1
stalled:        dw 0                    ; slots that took no sample from the ring
