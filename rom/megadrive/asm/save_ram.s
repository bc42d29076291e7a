/* Copies longs between save RAM and work RAM. The header declares save RAM if this section is linked.

   Both routines take the offset in save RAM, the even address in work RAM, and the number of longs, at least 1.
   Reading also takes the distance in save RAM from each long to the next. Writing returns 0 if all of it read back.

   While save RAM is mapped, the ROM from $200000 up is gone. A ROM that ends below that loses nothing, and is copied
   in one go. A larger one maps it for one long at a time, with interrupts masked and the Z80 held, and the linker
   keeps this section low. */

/* One long takes three steps, of which only the second needs save RAM mapped. */
        .macro  save_ram_before writes
        .if     \writes
        move.l  (a1),d0
        .endif
        .endm

        .macro  save_ram_access writes
        .if     \writes
        movep.l d0,0(a0)
        .endif
        movep.l 0(a0),d0
        .endm

        .macro  save_ram_after writes
        .if     \writes
        sub.l   (a1)+,d0
        or.l    d0,d2
        addq.l  #8,a0
        .else
        move.l  d0,(a1)+
        adda.w  d2,a0
        .endif
        .endm

/* Follows a push of d2, and returns what the steps leave in it. */
        .macro  save_ram_copy mode, writes
        movem.l 8(sp),a0-a1
        adda.l  a0,a0
        adda.l  #0x200001,a0                    /* it is on the odd bytes */
        move.w  18(sp),d1
        subq.w  #1,d1
        move.l  #__rom_end,d0
        cmpi.l  #0x200000,d0
        bhi.s   3f

        move.b  #\mode,0xA130F1
1:      save_ram_before \writes
        save_ram_access \writes
        save_ram_after \writes
        dbra    d1,1b
        move.b  #0,0xA130F1
2:      move.l  d2,d0
        move.l  (sp)+,d2
        rts

3:      movem.l d3-d4/a2,-(sp)
        move.w  d1,d3
        move.w  sr,d4
        lea     0xA11100,a2                     /* the Z80's bus request */
        bsr     __mega_bank_find_save           /* like the calls below, only in a ROM with banks */
4:      save_ram_before \writes
        move.w  #0x2700,sr
        move.w  #0x100,(a2)
5:      btst    #0,(a2)
        bne.s   5b
        .if     \writes
        bsr     __mega_bank_enable_save
        .else
        bsr     __mega_bank_map_save
        .endif
        move.b  #\mode,0x1FF1(a2)               /* $A130F1 */
        save_ram_access \writes
        move.b  #0,0x1FF1(a2)
        bsr     __mega_bank_restore
        move.w  #0,(a2)
        move.w  d4,sr
        save_ram_after \writes
        dbra    d3,4b
        movem.l (sp)+,d3-d4/a2
        bra     2b
        .endm

        .section .text.boot.save_ram,"ax"
        .balign 2
        .globl  __mega_save_ram_read, __mega_save_ram_write
__mega_save_ram_read:
        move.l  d2,-(sp)
        move.w  22(sp),d2
        add.w   d2,d2
        save_ram_copy 3, 0                      /* mapped and write-protected */

__mega_save_ram_write:
        move.l  d2,-(sp)
        moveq   #0,d2
        save_ram_copy 1, 1
