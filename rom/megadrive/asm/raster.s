/* The writes of a raster effect's step, in the format of hw/steps.rs. The entry code in hw/m68k/h_interrupt.rs calls
   this with a0 just past the first operation's code, and gets it back just past END.

   The VDP takes a write in the picture only at one of its access slots, and one to CRAM paints a dot there. Three slots
   of each line lie outside the picture: about 50, 115 and 135 cycles after the V counter moves on. So the waits below
   poll that counter in the shortest loop that there is, with the first address already set. */

        .section .text.__mega_raster_writes,"ax"
        .balign 2
        .globl  __mega_raster_writes
        .type   __mega_raster_writes, @function

        .macro  next_operation
        move.w  (a0)+,d0
        jmp     .Loperations(pc,d0.w)
        .endm

        .macro  await_line                      /* the one in d0 */
1:      cmp.b   (a1),d0
        bhi.s   1b
        .endm

__mega_raster_writes:
        movem.l d0-d1/a1-a2,-(sp)
        lea     0xC00008,a1                     /* the V counter; the control port is at -4 */
        lea     -8(a1),a2                       /* the data port */
        move.w  -2(a0),d0
.Ldispatch:
        jmp     .Loperations(pc,d0.w)

.Lwrite:
        move.l  (a0)+,-4(a1)
        move.w  (a0)+,(a2)
        next_operation

.Lcolors:
        move.w  (a0)+,d0
        move.l  (a0)+,-4(a1)
        await_line
        move.w  (a0)+,(a2)
        move.l  (a0)+,-4(a1)
        move.w  (a0)+,(a2)
        move.l  (a0)+,-4(a1)
        move.w  (a0)+,(a2)
        next_operation

.Loperations:
        bra.w   .Lend
        bra.w   .Lwrite
        bra.w   .Lcopy
        bra.w   .Lcolors
        bra.w   .Lregisters
        bra.w   .Lcall
        move.w  (a0)+,d0                        /* PALETTE */
        move.l  (a0)+,-4(a1)
        move.w  (a0)+,d1
2:      await_line
        move.w  (a0)+,(a2)
        move.l  (a0)+,(a2)
        addq.w  #1,d0
        dbra    d1,2b
        next_operation

.Lregisters:
        move.w  (a0)+,d0
        move.l  (a0)+,-4(a1)
        await_line
        move.w  (a0)+,(a2)
        move.l  (a0)+,-4(a1)
        move.l  (a0)+,-4(a1)
        next_operation

.Lcopy:
        move.l  (a0)+,-4(a1)
        movea.l (a0)+,a1
        move.w  (a0)+,d1
1:      move.w  (a1)+,(a2)
        dbra    d1,1b
        lea     8(a2),a1
        next_operation

.Lcall:                                         /* by C's convention */
        move.w  (a0)+,d0
        movea.l (a0)+,a1
        move.l  a0,-(sp)
        move.w  d0,-(sp)
        clr.w   -(sp)
        jsr     (a1)
        addq.l  #4,sp
        movea.l (sp)+,a0
        lea     8(a2),a1
        move.w  (a0)+,d0
        bra.w   .Ldispatch

.Lend:
        movem.l (sp)+,d0-d1/a1-a2
        rts
