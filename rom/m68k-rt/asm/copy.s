/* Copying: a0 = to, a1 = from, d0.l = bytes.
   Each unrolled loop is entered part of the way through, so that its first turn does the odd remainder. */

/* It goes upward and reads before it writes, so memmove also uses it where `to` is at or below `from`. */
        .section .text.__m68k_memcpy,"ax"
        .balign 2
        .globl  __m68k_memcpy
__m68k_memcpy:
        moveq   #15,d1
        sub.l   d0,d1
        bcs.s   2f
        add.w   d1,d1
        jmp     1f(pc,d1.w)
1:      .rept   15
        move.b  (a1)+,(a0)+
        .endr
        rts

2:      move.w  a0,d1
        lsr.b   #1,d1
        bcs.s   .Lmemcpy_odd
        move.w  a1,d1
        lsr.b   #1,d1
        bcs.s   .Lmemcpy_bytes
.Lmemcpy_even:
        cmpi.l  #384,d0
        bcc.s   .Lmemcpy_blocks
.Lmemcpy_longs:
        moveq   #60,d1
        and.w   d0,d1
        lsr.w   #1,d1
        neg.w   d1
        jmp     2f(pc,d1.w)
1:      .rept   16
        move.l  (a1)+,(a0)+
        .endr
2:      subi.w  #64,d0
        bcc.s   1b
        roxr.b  #2,d0                           /* bit 1 to the carry, bit 0 to the sign */
        bcc.s   3f
        move.w  (a1)+,(a0)+
        tst.b   d0
3:      bpl.s   4f
        move.b  (a1),(a0)
4:      rts

.Lmemcpy_odd:
        move.b  (a1)+,(a0)+
        subq.l  #1,d0
        move.w  a1,d1
        lsr.b   #1,d1
        bcc.s   .Lmemcpy_even

/* One address is odd and the other even. */
.Lmemcpy_bytes:
        moveq   #7,d1
        and.w   d0,d1
        add.w   d1,d1
        neg.w   d1
        jmp     2f(pc,d1.w)
1:      .rept   8
        move.b  (a1)+,(a0)+
        .endr
2:      subq.l  #8,d0
        bcc.s   1b
        rts

/* From 384 bytes, MOVEM repays the saving of its registers. */
.Lmemcpy_blocks:
        movem.l d2-d7/a2-a6,-(sp)
        subi.l  #144,d0
1:      movem.l (a1)+,d1-d7/a2-a6
        movem.l d1-d7/a2-a6,(a0)
        movem.l (a1)+,d1-d7/a2-a6
        movem.l d1-d7/a2-a6,48(a0)
        movem.l (a1)+,d1-d7/a2-a6
        movem.l d1-d7/a2-a6,96(a0)
        lea     144(a0),a0
        subi.l  #144,d0
        bcc.s   1b
        addi.w  #144,d0
        movem.l (sp)+,d2-d7/a2-a6
        bra     .Lmemcpy_longs

        .section .text.__m68k_memmove,"ax"
        .balign 2
        .globl  __m68k_memmove
__m68k_memmove:
        move.l  a0,d1
        sub.l   a1,d1
        cmp.l   d0,d1
        bcc     __m68k_memcpy

/* `to` lies inside the source, so go downward. There is at least one byte. */
        adda.l  d0,a0
        adda.l  d0,a1
        lsr.b   #1,d1
        bcs.s   .Lmemmove_bytes
        move.w  a0,d1
        lsr.b   #1,d1
        bcc.s   1f
        move.b  -(a1),-(a0)
        subq.l  #1,d0
1:      moveq   #28,d1
        and.w   d0,d1
        lsr.w   #1,d1
        neg.w   d1
        jmp     3f(pc,d1.w)
2:      .rept   8
        move.l  -(a1),-(a0)
        .endr
3:      moveq   #32,d1
        sub.l   d1,d0
        bcc.s   2b
        roxr.b  #2,d0                           /* bit 1 to the carry, bit 0 to the sign */
        bcc.s   4f
        move.w  -(a1),-(a0)
        tst.b   d0
4:      bpl.s   5f
        move.b  -(a1),-(a0)
5:      rts

.Lmemmove_bytes:
        moveq   #7,d1
        and.w   d0,d1
        add.w   d1,d1
        neg.w   d1
        jmp     2f(pc,d1.w)
1:      .rept   8
        move.b  -(a1),-(a0)
        .endr
2:      subq.l  #8,d0
        bcc.s   1b
        rts
