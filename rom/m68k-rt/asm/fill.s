/* Filling: a0 = to, d0.b = value, d1.l = bytes. */

        .section .text.__m68k_memset,"ax"
        .balign 2
        .globl  __m68k_memset
__m68k_memset:
        movea.l d1,a1
        moveq   #19,d1
        sub.l   a1,d1
        bcs.s   2f
        add.w   d1,d1
        jmp     1f(pc,d1.w)
1:      .rept   19
        move.b  d0,(a0)+
        .endr
        rts

2:      move.w  a0,d1
        lsr.b   #1,d1
        bcc.s   1f
        move.b  d0,(a0)+
        subq.l  #1,a1
1:      move.b  d0,-(sp)                        /* a pushed byte is the high half of a word */
        move.w  (sp)+,d1
        move.b  d0,d1
        move.w  d1,d0
        swap    d0
        move.w  d1,d0
        cmpa.w  #384,a1
        bcc.s   .Lmemset_blocks

/* The loop is entered part of the way through, so that its first turn does the odd remainder. */
.Lmemset_longs:
        move.w  a1,d1
        andi.w  #60,d1
        lsr.w   #1,d1
        neg.w   d1
        exg     d1,a1
        jmp     2f(pc,a1.w)
1:      .rept   16
        move.l  d0,(a0)+
        .endr
2:      subi.w  #64,d1
        bcc.s   1b
        roxr.b  #2,d1                           /* bit 1 to the carry, bit 0 to the sign */
        bcc.s   3f
        move.w  d0,(a0)+
        tst.b   d1
3:      bpl.s   4f
        move.b  d0,(a0)
4:      rts

/* From 384 bytes, MOVEM repays the saving of its registers. It stores only downward, so it fills the whole
   128-byte blocks from their end. */
.Lmemset_blocks:
        move.l  a1,d1
        andi.w  #0xFF80,d1
        suba.l  d1,a1
        adda.l  d1,a0
        movem.l d2-d7/a0-a1,-(sp)
        move.l  d0,d2
        move.l  d0,d3
        move.l  d0,d4
        move.l  d0,d5
        move.l  d0,d6
        move.l  d0,d7
        movea.l d0,a1
1:      .rept   4
        movem.l d0/d2-d7/a1,-(a0)
        .endr
        subi.l  #128,d1
        bne.s   1b
        movem.l (sp)+,d2-d7/a0-a1
        bra     .Lmemset_longs
