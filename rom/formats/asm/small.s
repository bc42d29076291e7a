/* One block of the small codec: (stream, out, ring) -> end of the block in the stream. See src/codec/mod.rs.
 *
 * a0 = stream, a1 = out, a2 = source of the match, a3 = ring, d0 = count, d2 = minus the distance.
 * d1 holds the bits not yet read, then a 1. Bits always come in pairs, so only the first of a pair can find it empty.
 */

        .macro  small_first_bit
        add.b   d1,d1
        bne.s   9f
        move.b  (a0)+,d1
        addx.b  d1,d1
9:
        .endm

        .macro  small_number
        moveq   #1,d0
        add.b   d1,d1
        bcs.s   8f
7:      small_first_bit
        addx.w  d0,d0
        add.b   d1,d1
        bcc.s   7b
8:
        .endm

        .section .text.__mega_unpack_small,"ax"
        .balign 2
        .globl  __mega_unpack_small
__mega_unpack_small:
        movem.l d2/a2-a3,-(sp)
        movem.l 16(sp),a0-a1/a3
        moveq   #-128,d1
        moveq   #-4,d2
        bra.s   .Lsmall_after_match

.Lsmall_new:
        small_number
        moveq   #-1,d2
        move.b  (a0)+,d2
        bmi.s   .Lsmall_match
        beq.s   .Lsmall_end
        add.b   #127,d2
        .rept   2
        small_first_bit
        addx.w  d2,d2
        add.b   d1,d1
        addx.w  d2,d2
        .endr
.Lsmall_match:
        lea     0(a1,d2.w),a2
        cmpa.l  a3,a2
        bcs.s   .Lsmall_wrap
1:      move.b  (a2)+,(a1)+
        dbra    d0,1b

.Lsmall_after_match:
        small_first_bit
        bcs.s   .Lsmall_new
        small_number
        subq.w  #1,d0
2:      move.b  (a0)+,(a1)+
        dbra    d0,2b

        small_first_bit
        bcs     .Lsmall_new
        small_number
        subq.w  #1,d0
        bra.s   .Lsmall_match

.Lsmall_wrap:
        lea     2048(a2),a2
        bra.s   1b

.Lsmall_end:
        move.l  a0,d0
        movem.l (sp)+,d2/a2-a3
        rts
