; The part that changes the song's tempo, and the balance of its chips.

settings_part:

; The song's period (four bytes).
do_tempo:
        ld de,song_period
        ld a,(jingle_runs)
        or a
        jp z,copy_four
        ld de,WAITING_PERIOD
        jp copy_four

; How much quieter than the music's volume FM is, and the PSG.
do_balance:
        ld de,balance
        ldi
        ldi
        ld hl,applied
        set 7,(hl)
        jp apply_volume

        end_part
settings_part_end:
