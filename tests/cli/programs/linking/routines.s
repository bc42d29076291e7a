| No types and no sizes, a table among the code, and sections that the linker script does not name.
        .section CODE,"ax"
        .globl  sum_words
sum_words:
        movea.l 4(%sp),%a0
        move.l  8(%sp),%d1
        moveq   #0,%d0
        bra.s   2f
1:      movea.w (%a0)+,%a1
        add.l   %a1,%d0
2:      dbra    %d1,1b
        move.l  %d0,-(%sp)
        pea     3
        clr.l   -(%sp)
        pea     2
        pea     1
        bsr.w   rust_mix
        lea     20(%sp),%sp
        add.l   table+4(%pc),%d0
        add.l   bias.w,%d0
        rts
table:  .long   0x49C04C00, 0x1200

        .section VARIABLES,"aw"
bias:   .long   0x34
