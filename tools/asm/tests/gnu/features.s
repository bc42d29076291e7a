/* Text that means the same to GNU as and to us. It's never run. */
# A comment, as it opens its line.
* So is this.
        .equ    PORT, 0xC00004          | and this
        .set    count, 3
width = 40
        .globl  start
        .type   start, @function
start:  MOVE.W  D0,D1 ; movel %d0,%sp ; moveb %d0,(%a0)+
        move.w  #width*2-1,PORT
        move.w  (0xFFFF8000),d0
        move.w  0xFF8000,d0
        move.w  0x10:l,d0
        move.w  (a0,d0),d0
        move.w  (4,a0,d0.w*1),d0
        move.w  (2+2)*2(a0),d0
        move.w  (4,fp),0(a1)
        move.w  -(2+2)(a0),d0
        movep.l 0(a0),d0
        movem.l #0x0003,-(sp)
        movem.w d0-a6,(a0)
        movem.l table(pc),d0/d2-d1
        btst    #3,table(pc)
        move.w  (pc),d0
        lea     (table,pc),a0
        lea     (table).l,a0
        lea     table.w,a0
        jmp     1f(pc,d0.w)
1:      .word   1f-1b, table-1b, .-1b, .-1b
1:      move.l  #LATER,d0
        add.w   #LATER,d0
        moveq   #(3f-2f)/2-1,d0
        andi.b  #~0x80,d0
        andi.w  #~0x8000,d0
2:      bne.s   2b
        bra.w   3f
        dbra.w  d0,1b
3:
        .size   start, . - start
LATER = EVEN_LATER + 1
EVEN_LATER = 6

table:  .byte   1, -1, 255, 'a', 'b, '\n', ';', '|', 010, 0b101
        .short  1, -2
        .long   start+4, table-start, -7/2, 0xFFFFFFFF/2
        .quad   0x0123456789ABCDEF
        dc.b    1, 2
        dc.w    3
        dc.l    4
        ds.w    2
        .ascii  "a;b|c/*d*/\"\\\t\x41\101\0", "e" "f"
        .asciz  "g", "h"
        .even
        .space  3
        .space  2, 7
        .fill   2, 2, 0x1234
        .fill   3
        .balign 4, 0xEE
        .byte   1
        .p2align 3, 0
"quoted name":
        .long   "quoted name"

        .rept   count
        .rept   2
        .byte   count
        .set    count, count + 1
        .endr
1:      .word   1b - start
        .endr

        .if     width > 40
        .error  "not this"
        .if 1
        .else
        .endif
        .elseif width == 40
        .byte   1
        .else
        .byte   2
        .endif
        .ifdef  table
        .byte   3
        .endif
        .ifndef nothing
        .byte   4
        .endif
        .even

        .macro  push what, size=l
        move.\size \what,-(sp)
        .endm
        .macro  countdown from
        .if     \from
.Lstep\@: .word \from, .Lstep\@ - start
        countdown \from-1
        .endif
        .endm
        .macro  maybe name, value
        .ifnb   \value
\name\()_value: .word \value
        .endif
        .ifc    \name, second
        nop
        .endif
        .endm
        push    d0
        push    "4(a0,d1.w)", w
        countdown 3
        maybe   first, 5
        maybe   second
        .long   first_value
        .irp    register, d1, d2, (a0)
        clr.w   \register
        .endr

        .pushsection .rodata.other, "a", @progbits
other:  .long   start
        .popsection
        .weak   optional, absent
        .set    optional, other
        .long   optional, absent
        .balign 8, 0
