/* The mapper: copying, unpacking and DMA through its last slot, at $380000, and windows for sound. The linker removes
   every call to a routine named __mega_bank_* from a ROM without banks, so each must be one that can be left out. */

        .section .data.__mega_pages,"aw"
        .balign 2
        .globl  __mega_pages
/* What each slot shows. Whoever changes the last puts it back, so interrupt handlers may use it too. */
__mega_pages:
        .byte   0, 1, 2, 3, 4, 5, 6
__mega_window_page:
        .byte   7

        .section .text.__mega_bank_enter,"ax"
        .balign 2
        .globl  __mega_bank_enter, __mega_bank_leave
/* Turns a0 into an address that can be read up to its page's end. Returns the old page in d0, and changes d1. */
__mega_bank_enter:
        move.b  __mega_window_page,d0
        cmpa.l  #__bank_windows,a0
        blt.s   1f                              /* RAM is negative */
        move.l  a0,d1
        swap    d1
        lsr.w   #3,d1
        move.b  d1,__mega_window_page
        move.b  d1,0xA130FF
        move.l  a0,d1
        andi.l  #0x7FFFF,d1
        movea.l d1,a0
        adda.l  #0x380000,a0
1:      rts

/* Puts back the page in d0. */
__mega_bank_leave:
        move.b  d0,__mega_window_page
        move.b  d0,0xA130FF
        rts

        .section .text.__mega_bank_copy,"ax"
        .balign 2
        .globl  __mega_bank_copy
/* Copies d0 bytes from a1 to a0, and returns 0 in d0, as the count that is left. Changes d1, a0 and a1. */
__mega_bank_copy:
        movem.l d2-d3/a2-a3,-(sp)
        movea.l a0,a2
        movea.l a1,a3
        move.l  d0,d2
1:      move.l  a3,d3
        ori.l   #0xFFF80000,d3
        neg.l   d3                              /* the bytes to the page's end */
        cmp.l   d2,d3
        bls.s   2f
        move.l  d2,d3
2:      movea.l a3,a0
        bsr     __mega_bank_enter
        move.w  d0,-(sp)
        movea.l a0,a1
        movea.l a2,a0
        move.l  d3,d0
        bsr     __m68k_memcpy
        move.w  (sp)+,d0
        bsr     __mega_bank_leave
        adda.l  d3,a2
        adda.l  d3,a3
        sub.l   d3,d2
        bne.s   1b
        moveq   #0,d0
        movem.l (sp)+,d2-d3/a2-a3
        rts

        .section .text.__mega_bank_send,"ax"
        .balign 2
        .globl  __mega_bank_send
/* Sends d0.w + 1 transfers from a0 to the control port in a1, and returns to the label that the caller has pushed. Each
   source in a bank is mapped into the last slot just before it is read. */
__mega_bank_send:
        movem.l d1-d3/a2,-(sp)
        lea     0xA130FF,a2
        move.l  #__bank_windows,d2
        swap    d2
        lsr.w   #1,d2
        addq.b  #4,d2
1:      move.l  (a0)+,d1                        /* its low byte is the source's block of 128 KiB */
        move.l  d1,(a1)
        addq.b  #4,d1                           /* makes RAM's negative */
        cmp.b   d2,d1
        bge.s   3f
2:      move.l  (a0)+,(a1)
        move.l  (a0)+,(a1)
        move.w  (a0)+,(a1)
        move.w  (a0)+,(a1)
        dbra    d0,1b
        move.b  __mega_window_page,(a2)
        movem.l (sp)+,d1-d3/a2
        addq.l  #4,sp
        rts
3:      move.b  d1,d3
        lsr.b   #2,d3
        subq.b  #1,d3
        move.b  d3,(a2)
        andi.b  #3,d1
        ori.b   #0x380000>>17,d1
        move.w  d1,(a1)
        bra.s   2b

/* An EverDrive's SSF mapper ignores $A130F1. Its save RAM is page 31, and takes writes while bit 13 of $A130F0 is set; a
   write to that word counts only with bit 15. Sega's mapper takes the same writes as no more than a change of page and
   an order to unmap save RAM, so these routines go around the usual access on either. In all of them a2 is $A11100.
   They lie low, because they take slot 4 away. */
        .section .text.boot.__mega_bank_save,"ax"
        .balign 2
        .globl  __mega_bank_find_save, __mega_bank_enable_save, __mega_bank_map_save, __mega_bank_restore
/* Moves a0 to the upper half of the page on an X7, which is known by the status of its SD card. Changes d0. */
__mega_bank_find_save:
        move.w  sr,-(sp)
        move.w  #0x2700,sr
        move.w  #0x100,(a2)                     /* the Z80 could leave any value on the bus */
1:      btst    #0,(a2)
        bne.s   1b
        move.w  0x1FE4(a2),d0                   /* other cartridges leave the next opcode there */
        andi.w  #0xBF01,d0                      /* all but the kind of card and the USB flags */
        move.w  #0,(a2)
        move.w  (sp)+,sr
        subq.w  #1,d0
        bne.s   2f
        adda.l  #0x40000,a0
2:      rts

__mega_bank_enable_save:
        move.w  #0xA000,0x1FF0(a2)
__mega_bank_map_save:
        move.b  #31,0x1FF9(a2)
        rts

/* It maps all four upper slots again, since Genesis Plus GX resets them when save RAM is unmapped. Changes d1. */
__mega_bank_restore:
        move.w  #0x8000,0x1FF0(a2)
        move.l  __mega_pages+4,d1
        movep.l d1,0x1FF9(a2)
        rts

        .section .text.__mega_bank_costs,"ax"
        .balign 2
        .globl  __mega_bank_less_lines, __mega_bank_more_words
/* What the test of 20 cycles above takes from a vblank that is full of transfers. */
__mega_bank_less_lines:
        subq.w  #4,d0
        rts
/* What the 62 cycles of mapping add to one transfer. */
__mega_bank_more_words:
        addi.w  #14,d0
        rts

        .section .text.__mega_bank_pin,"ax"
        .balign 2
        .globl  __mega_bank_pin, __mega_bank_unpin
/* Turns d0, the address of d1 bytes, into a pin. Both change d1, a0 and a1. */
__mega_bank_pin:
        move.l  d1,-(sp)
        move.l  d0,-(sp)
        bsr     __mega_pin
        addq.l  #8,sp
        rts
__mega_bank_unpin:
        move.l  d0,-(sp)
        bsr     __mega_unpin
        addq.l  #4,sp
        rts
