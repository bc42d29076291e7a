/* One block of the fast codec: (stream, out, ring) -> end of the block in the stream. See src/codec/mod.rs.
 *
 * a0 = stream, a1 = out, a2 = source of the match, a3 = ring, a4 = the way to read a token.
 */

        .section .text.__mega_unpack_fast,"ax"
        .balign 2
        .globl  __mega_unpack_fast
__mega_unpack_fast:
        movem.l d2-d3/a2-a4,-(sp)
        movem.l 24(sp),a0-a1/a3
        move.w  #0x00FC,d2                      /* leaves a token's step, times four */
        move.w  #0xFC00,d3                      /* makes its offset negative */
        moveq   #0,d0
        lea     .Lfast_in_place(pc),a4
        move.l  a3,d1
        beq.s   .Lfast_in_place
        lea     .Lfast_in_ring(pc),a4

.Lfast_in_ring:
        move.b  (a0),d0
        and.w   d2,d0
        move.w  (a0)+,d1
        or.w    d3,d1
        add.w   d1,d1
        lea     16(a1,d1.w),a2
        cmpa.l  a3,a2
        bcc.s   1f
        lea     2048(a2),a2
1:      jmp     .Lfast_steps(pc,d0.w)

.Lfast_in_place:
        move.b  (a0),d0
        and.w   d2,d0
        move.w  (a0)+,d1
        or.w    d3,d1
        add.w   d1,d1
        lea     16(a1,d1.w),a2
        jmp     .Lfast_steps(pc,d0.w)

/* In the order of FAST_STEPS. Each instruction before a match's label copies one word from the stream. */
.Lfast_steps:
        .irp    words,1,2,3,4,6,8,12,16
        .irp    back,0,2,4,6,8,10,12
        bra.w   .Lfast_match\words-\back
        .endr
        .endr
        bra.w   .Lfast_word
        bra.w   .Lfast_literals-8
        bra.w   .Lfast_literals-12
        bra.w   .Lfast_literals-16
        bra.w   .Lfast_odd-4
        bra.w   .Lfast_even-10
        bra.w   .Lfast_even-32
        move.l  a0,d0
        movem.l (sp)+,d2-d3/a2-a4
        rts

        .irp    words,1,2,3,4,6,8,12,16
        .rept   6
        move.w  (a0)+,(a1)+
        .endr
.Lfast_match\words:
        .rept   \words/2
        move.l  (a2)+,(a1)+
        .endr
        .rept   \words&1
        move.w  (a2)+,(a1)+
        .endr
        jmp     (a4)
        .endr

.Lfast_word:
        move.w  (a0)+,(a1)+
        jmp     (a4)

        .rept   8
        move.l  (a0)+,(a1)+
        .endr
.Lfast_literals:
        jmp     (a4)

        .rept   2
        move.l  (a2)+,(a1)+
        .endr
.Lfast_odd:
        move.w  (a2)+,(a1)+
        jmp     (a4)

        .rept   16
        move.l  (a2)+,(a1)+
        .endr
.Lfast_even:
        jmp     (a4)
