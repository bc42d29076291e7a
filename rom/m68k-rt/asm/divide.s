/* Division: d0 / d1 -> d0 quotient, d1 remainder. Dividing by zero raises the CPU's exception. */

        .section .text.__m68k_udivmod32,"ax"
        .balign 2
        .globl  __m68k_udivmod32
__m68k_udivmod32:
        swap    d1
        tst.w   d1
        bne.s   2f
        swap    d1
        divu.w  d1,d0
        bvs.s   1f
        swap    d0
        move.w  d0,d1
        clr.w   d0
        swap    d0
        rts

/* The quotient is over 16 bits, and DIVU has left d0 alone: divide a word at a time. */
1:      movea.w d0,a0
        clr.w   d0
        swap    d0
        divu.w  d1,d0
        movea.w d0,a1
        move.w  a0,d0
        divu.w  d1,d0
        swap    d0
        move.w  d0,d1
        move.w  a1,d0
        swap    d0
        rts

/* The divisor is over 16 bits, so the quotient is not. */
2:      swap    d1
        cmp.l   d1,d0
        bcc.s   3f
        move.l  d0,d1
        moveq   #0,d0
        rts

/* Shift both until the divisor just fits a word. Their quotient is then right or one too large. */
3:      movea.l d0,a0
        movea.l d1,a1
        cmpi.l  #0x1000000,d1
        bcs.s   4f
        lsr.l   #8,d0
        lsr.l   #8,d1
4:      cmpi.l  #0x100000,d1
        bcs.s   5f
        lsr.l   #4,d0
        lsr.l   #4,d1
5:      lsr.l   #1,d0
        lsr.l   #1,d1
        cmpi.l  #0x10000,d1
        bcc.s   5b
        divu.w  d1,d0
        moveq   #-1,d1
        add.w   d0,d1                           /* one less, so that its product cannot overflow */
        moveq   #0,d0
        move.w  d1,d0
        move.w  a1,d1
        mulu.w  d0,d1
        suba.l  d1,a0
        move.l  a1,d1
        swap    d1
        mulu.w  d0,d1
        swap    d1
        suba.l  d1,a0
        move.l  a0,d1
        cmp.l   a1,d1
        bcs.s   6f
        sub.l   a1,d1
        addq.w  #1,d0
6:      rts

/* The quotient rounds toward zero, and the remainder has the sign of the dividend. */
        .section .text.__m68k_sdivmod32,"ax"
        .balign 2
        .globl  __m68k_sdivmod32
__m68k_sdivmod32:
        movea.w d1,a0
        cmp.l   a0,d1
        bne.s   1f
        divs.w  d1,d0
        bvs.s   1f
        move.l  d0,d1
        swap    d1
        ext.l   d1
        ext.l   d0
        rts

1:      tst.l   d1
        bmi.s   2f
        tst.l   d0
        bpl     __m68k_udivmod32
        neg.l   d0
        bsr     __m68k_udivmod32
        neg.l   d1
        neg.l   d0
        rts

2:      neg.l   d1
        tst.l   d0
        bmi.s   3f
        bsr     __m68k_udivmod32
        neg.l   d0
        rts
3:      neg.l   d0
        bsr     __m68k_udivmod32
        neg.l   d1
        rts
