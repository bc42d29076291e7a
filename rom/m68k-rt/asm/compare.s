/* Comparing: a0, a1, d0.l = bytes -> d0.l = -1, 0 or 1 as the bytes at a0 sort before, with or after those at a1.
   DBNE counts only a word, so each loop goes round again for every 65,536 turns. */

        .section .text.__m68k_memcmp,"ax"
        .balign 2
        .globl  __m68k_memcmp
__m68k_memcmp:
        moveq   #12,d1
        cmp.l   d1,d0
        bcc.s   .Lmemcmp_long
.Lmemcmp_bytes:
        subq.l  #1,d0
        bcs.s   2f
1:      cmpm.b  (a1)+,(a0)+
        dbne    d0,1b
        bne.s   .Lmemcmp_differ
        clr.w   d0
        subq.l  #1,d0
        bcc.s   1b
2:      moveq   #0,d0
        rts

/* Big-endian longs sort as their bytes do. */
.Lmemcmp_long:
        move.w  a0,d1
        sub.w   a1,d1
        lsr.b   #1,d1
        bcs.s   .Lmemcmp_bytes
        move.w  a0,d1
        lsr.b   #1,d1
        bcc.s   1f
        subq.l  #1,d0
        cmpm.b  (a1)+,(a0)+
        bne.s   .Lmemcmp_differ
1:      moveq   #3,d1
        and.w   d0,d1
        lsr.l   #2,d0
        subq.l  #1,d0
2:      cmpm.l  (a1)+,(a0)+
        dbne    d0,2b
        bne.s   .Lmemcmp_differ
        clr.w   d0
        subq.l  #1,d0
        bcc.s   2b
        move.l  d1,d0
        bra.s   .Lmemcmp_bytes

.Lmemcmp_differ:
        bcs.s   1f
        moveq   #1,d0
        rts
1:      moveq   #-1,d0
        rts
