; Reading a track's stream, whose commands mega_formats::sound::op lists.
; While a track runs: IX is the track, HL its stream, IY its port, C its offset and D its shadow page.

fetch macro
        ld a,(hl)
        inc l
        call z,next_page
        endm

; Moves HL to DE, and onto the track's calls.
note_return macro
        ex de,hl
        ld h,(ix+T_PAGE)
        ld l,(ix+T_DEPTH)
        ld (hl),e
        inc l
        ld (hl),d
        inc l
        ld a,(bank)
        ld (hl),a
        inc l
        ld (ix+T_DEPTH),l
        endm

count_down macro
        dec (hl)
        call z,run
        inc h
        endm

song_tracks:
        ld hl,FIRST_PAGE*256+SONG_TRACK
        count_down
        jr ten_tracks
effect_tracks:
        ld hl,FIRST_PAGE*256+EFFECT_TRACK
ten_tracks:
        rept 2
        count_down
        endm
        rept 2
        rst slot
        rept 4
        count_down
        endm
        endm
        rst slot
; A track that yields turns the `ret` into a `nop`, and is left with a wait of 0.
resume: ret
        ld a,0xC9
        ld (resume),a
        ld b,YIELD_SLOTS
yield_slot:
        rst slot
        djnz yield_slot
        ld h,FIRST_PAGE
resume_track:
        ld a,(hl)
        or a
        call z,run
        rst slot
        inc h
        ld a,h
        cp PSG_PAGE
        jr nz,resume_track
        ret

; Loads the registers for the track at HL, and leaves its bank in B.
enter:  claim_bus
        push hl
        pop ix
        ld (entered+1),sp
        ld sp,hl
        pop bc
        pop iy
        pop de
        pop hl
entered:
        ld sp,0
        ld c,e
        ret

; Runs the track at HL up to its next wait. Keeps HL.
run:    push hl
        call enter
        ld a,(bank)
        cp b
        jp nz,remap_next
slot_next:
        rst slot
next:   fetch
        ld b,a
        add a,a
        jr c,pitch_or_volume
        jp m,register_or_bend
        cp 0x60
        jp nc,other
        cp 0x40
        jp nc,short_call
        inc b
wait:   ld (ix+T_WAIT),b
        ld (ix+T_NEXT),l
        ld (ix+T_NEXT+1),h
leave:  rst slot
        pop hl
        jp feed_if_low

pitch_or_volume:
        bit 7,c
        jr nz,psg_command
        rrca
        and 0x3F
        ld (ix+T_PITCH+1),a
        fetch
        ld (ix+T_PITCH),a
        bit IS_BENT,d
        jp nz,bent_fm_command
        rst slot
        bit 6,b
        jp nz,note
        call send_fm_pitch
        jp next

psg_command:
        ld a,b
        bit 6,a
        jr nz,psg_pitch
        and 15
        ld (ix+T_VOLUME),a
        rst slot
        call send_psg_volume
        ld a,b
        rept 4
        rrca
        endm
        and 3
        ld b,a
        jp z,next
        jp wait
psg_pitch:
        and 3
        ld (ix+T_PITCH+1),a
        fetch
        ld (ix+T_PITCH),a
        bit IS_BENT,d
        jp nz,bent_pitch
        rst slot
        call send_psg_pitch
        jp next

other:  add a,b
        sub 3*0x30
        ld (others-1),a
        jr others
others: jp end_call
        jp long_call
        jp far_call
        jp jump
        jp finish
        jp leave                        ; an ended track's wait is 0, so it is back here in 256 ticks
        jp long_wait
        jp key_off
        jp instrument
        jp key
        jp levels
        jp wide_bend
        jp sample
        jp operator_pitch
        jp channel_3_mode
        jp chip_register

register_or_bend:
        cp 0xC0
        jr nc,bend
        add a,a                         ; four times the register's index
        add a,0x30
        cp 0xA0
        jr c,register_found
        add a,0x10
register_found:
        add a,c
        ld e,a
        fetch
        ld b,a
        ld (de),a
        rst slot
        call send_register
        jp next

bend:   ld a,b
        sub 0x70
        ld b,a
        call bend_by
        ld b,1
        jp wait
wide_bend:
        fetch
        ld b,a
        call bend_by
        jp next

bend_by:
        rst slot
        ld a,b
        rla
        sbc a,a
        ld e,a
        ld a,b
        add a,(ix+T_PITCH)
        ld (ix+T_PITCH),a
        ld a,e
        adc a,(ix+T_PITCH+1)
        ld (ix+T_PITCH+1),a
        bit IS_BENT,d
        jp nz,send_bent
send_pitch:
        rst slot
        bit 7,c
        jp z,send_fm_pitch
        jp send_psg_pitch

long_wait:
        fetch
        ld b,a
        or a
        jr nz,$+5
        ld (resume),a
        rst slot
        jp wait

key:    fetch
        ld b,a
        call set_key_soon
        jp next

; The register for the low byte, then the high byte and the low.
operator_pitch:
        fetch
        add a,4
        ld e,a
        call fetch_and_send
        ld a,e
        sub 4
        ld e,a
        call fetch_and_send
        jp next
fetch_and_send:
        fetch
        ld (de),a
        ld b,a
        rst slot
        jp send

channel_3_mode:
        fetch
        ld e,0x27
        ld (de),a
        ld b,a
        rst slot
        call send_mode
        jp slot_next

; The register, 0x22 or 0x2B, and its value. They belong to the song, so they do not wait for a borrowed channel.
chip_register:
        fetch
        ld e,a
        fetch
        ld (de),a
        ld b,a
        rst slot
        bit 0,e
        call z,send_common
        call update_dac
        jp next

; Its arguments are listed at mega_formats::sound::op::SAMPLE.
sample: call fetch_far
        rst slot
        ld (sample_voice),de
        ld a,b
        ld (sample_voice+2),a
        fetch
        ld (sample_voice+V_LEFT),a
        fetch
        ld (sample_voice+V_LEFT_HIGH),a
        fetch
        ld (quiet_blocks),a
        rst slot
        fetch
        ld (cached_blocks),a
        fetch
        ld b,a
        and 0xE0
        ld (cache_next),a
        ld a,b
        and 15
        add a,CACHE_PAGE
        ld (cache_next+1),a
        ld a,BLOCK
        bit 4,b
        jr z,$+3
        rrca
        ld (sample_step),a
        call choose_pass
        ld d,(ix+T_SHADOW)
        jp next

short_call:
        ld a,b
        or 0xF0
        ld d,a
        fetch
        ld e,a
near_call:
        push de
        rst slot
        note_return
        pop hl
        add hl,de
        ld d,(ix+T_SHADOW)
        bit 7,h
        jp nz,slot_next
        set 7,h
        dec (ix+T_BANK)
        jp remap_next

long_call:
        fetch
        ld e,a
        rst slot
        fetch
        ld d,a
        jr near_call

far_call:
        call fetch_far
        push de
        rst slot
        note_return
        pop de
        jr leap
jump:   call fetch_far
leap:   ex de,hl
        rst slot
        ld d,(ix+T_SHADOW)
go_on_in_bank:
        ld a,(bank)
        cp b
        jp z,slot_next
        ld (ix+T_BANK),b
        jp remap_next

end_call:
        ld h,(ix+T_PAGE)
        ld l,(ix+T_DEPTH)
        rst slot
        dec l
        ld b,(hl)
        dec l
        ld e,(hl)
        dec l
        ld (ix+T_DEPTH),l
        ld l,(hl)
        ld h,e
        jr go_on_in_bank

; Reads a far distance, and leaves the address that it leads to in DE and its bank in B.
fetch_far:
        fetch
        ld e,a
        rst slot
        fetch
        ld d,a
        fetch
        ld b,a
        ex de,hl
        add hl,de
        ex de,hl
        ld a,d
        rla
        ld a,(ix+T_BANK)
        adc a,-1
        sub b
        ld b,a
        set 7,d
        ret

next_page:
        inc h
        ret nz
        ld h,0x80
        inc (ix+T_BANK)
        push af
        call remap
        pop af
        ret

remap_next:
        call remap
        jp next

; Shows the track's bank.
remap:  rst slot
        push hl
        ld a,(ix+T_BANK)
        call set_bank
        pop hl
        jp slot

finish: bit IS_EFFECT,d
        call nz,give_back
        pop hl
        push hl
        ld a,l
        add a,T_NEXT
        ld l,a
        ld (hl),sleep_stream & 255
        inc l
        ld (hl),sleep_stream>>8
        jp leave

; Streams of the driver's own, for a track that has ended and for one that must end now.
sleep_stream:
        db 0x35
hush_fm_stream:
        db 0x37, 0x3A,0x7F,0x7F,0x7F,0x7F, 0x54,0xFF, 0x55,0xFF, 0x56,0xFF, 0x57,0xFF, 0x00, 0x34
hush_psg_stream:
        db 0x9F, 0x34
