/* Multiplication. These, like all the helpers, change only d0, d1, a0, a1 and the flags. */

/* d0 * d1 -> d0.
   Each operand is split as high * 65536 + low with a signed low word. Then the high word of a small number is 0
   whatever its sign, and its product is skipped. */
        .section .text.__m68k_mul32,"ax"
        .balign 2
        .globl  __m68k_mul32
__m68k_mul32:
        movea.w d0,a0
        movea.w d1,a1
        sub.l   a0,d0
        beq.s   2f
        swap    d0
        mulu.w  d1,d0
        exg     d0,a0                           /* d0 = first low, a0 = sum of the cross products */
        sub.l   a1,d1
        beq.s   1f
        swap    d1
        mulu.w  d0,d1
        adda.w  d1,a0
1:      move.w  a1,d1
        muls.w  d1,d0
        swap    d0
        add.w   a0,d0
        swap    d0
        rts

2:      move.w  a0,d0                           /* the first is small */
        cmp.l   a1,d1
        bne.s   3f
        muls.w  d1,d0
        rts
3:      sub.l   a1,d1
        swap    d1
        mulu.w  d0,d1
        movea.w d1,a0
        bra.s   1b

/* d0 * d1 -> d0 high, d1 low, unsigned. */
        .section .text.__m68k_umul64,"ax"
        .balign 2
        .globl  __m68k_umul64
__m68k_umul64:
        movea.l d2,a0
        movea.l d3,a1
        move.w  d0,d2
        move.w  d1,d3
        swap    d0
        swap    d1
        mulu.w  d1,d2
        mulu.w  d0,d3
        add.l   d3,d2                           /* the cross products; their carry waits in X */
        move.w  d1,d3
        mulu.w  d0,d3                           /* high * high */
        swap    d0
        swap    d1
        mulu.w  d0,d1                           /* low * low */
        moveq   #0,d0
        addx.w  d0,d0
        swap    d0
        swap    d2
        move.w  d2,d0
        clr.w   d2                              /* d0:d2 = the cross products * 65536 */
        add.l   d2,d1
        addx.l  d3,d0
        move.l  a0,d2
        move.l  a1,d3
        rts
