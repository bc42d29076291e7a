; The part for channels that a game writes itself. Such a channel is borrowed by an effect's track that only sleeps, and
; each of the game's writes is a short stream that this track runs at once.

reserved_part:

; The channel's page.
do_reserve:
        ld h,(hl)
        ld l,EFFECT_TRACK
        call hush_track
        call borrow
        ld l,EFFECT_TRACK
        jr run_now

; The channel's page, and a stream that ends by sleeping.
do_write:
        ld b,h
        ld c,l
        inc c
        ld h,(hl)
        ld l,EFFECT_TRACK
        call point_track
run_now:
        call run
        ld bc,sleep_stream
        jp point_track

        end_part
reserved_part_end:
