/* Every exception that has no handler takes a `Snapshot`, builds a `Fault` and passes it to the hook. */

/* The snapshot (src/snapshot.rs) lies at the far end of the stack's margin, out of the hook's way. */
        .set    .Lsnapshot_registers, __stack_bottom
        .set    .Lsnapshot_sp, __stack_bottom+60
        .set    .Lsnapshot_status, __stack_bottom+66
        .set    .Lsnapshot_count, __stack_bottom+68
        .set    .Lsnapshot_returns, __stack_bottom+72

        .section .text.__m68k_exceptions,"ax"
        .balign 2

/* The stack pointer may be anywhere by now, so this uses no stack. */
        .globl  __m68k_stack_overflow
__m68k_stack_overflow:
        move.w  sr,.Lsnapshot_status
        move.w  #0x2700,sr
        movem.l d0-d7/a0-a7,.Lsnapshot_registers
        moveq   #10,d0
        moveq   #0,d1
        moveq   #0,d2
        bra.s   4f

/* One entry for each `Cause`, in its order. The return address tells which was taken. */
__m68k_bus_error:       bsr.s   2f
__m68k_address_error:   bsr.s   2f
__m68k_illegal:         bsr.s   2f
__m68k_divide_by_zero:  bsr.s   2f
__m68k_check:           bsr.s   2f
__m68k_trapv:           bsr.s   2f
__m68k_privilege:       bsr.s   2f
__m68k_trace:           bsr.s   2f
__m68k_trap:            bsr.s   2f
__m68k_unhandled:       bsr.s   2f
        nop                                     /* a short branch cannot reach the next word */

2:      move.w  #0x2700,sr
        movem.l d0-d7/a0-a6,.Lsnapshot_registers
        move.l  (sp)+,d0
        subi.l  #__m68k_address_error,d0
        lsr.w   #1,d0                           /* the cause */
        moveq   #0,d2
        cmpi.w  #2,d0
        bcc.s   3f
        move.l  2(sp),d2                        /* bus and address errors push 8 more bytes, with the address */
        addq.l  #8,sp
3:      move.w  (sp)+,.Lsnapshot_status
        move.l  (sp)+,d1
        move.l  sp,.Lsnapshot_sp

4:      lea     __stack_top,sp
        bsr     __m68k_find_calls
        move.w  d0,-(sp)
        movem.l d1-d2,-(sp)
        pea     (sp)
        bsr     __m68k_fault

        .section .text.__m68k_snapshot,"ax"
        .balign 2

        .globl  __m68k_snapshot
__m68k_snapshot:
        move.w  sr,.Lsnapshot_status
        movem.l d0-d7/a0-a7,.Lsnapshot_registers
        bsr.s   __m68k_find_calls
        movem.l .Lsnapshot_registers,d0-d7/a0-a6
        rts

/* Lists the first 24 longs on the snapshot's stack that point just past a BSR or a JSR. Keeps d0 to d2. */
__m68k_find_calls:
        exg     a1,a1                           /* tells `cargo mega verify` that unwritten RAM is read on purpose */
        moveq   #0,d3
        lea     .Lsnapshot_returns,a1
        move.w  d3,-8(a1)                       /* the upper half of the status register's long */
        movea.l .Lsnapshot_sp,a0
        cmpa.l  a1,a0
        bcs.s   4f
1:      cmpa.l  #__stack_top-8,a0               /* the last long only leads back to `Reset` */
        bhi.s   4f
        movea.l (a0),a2
        addq.l  #2,a0
        cmpa.l  #__rom_end,a2
        bhi.s   1b
        cmpa.w  #0x200,a2
        bls.s   1b
        move.w  a2,d4
        lsr.w   #1,d4
        bcs.s   1b
        moveq   #2,d4                           /* a call is up to three words long */
2:      moveq   #-64,d5
        and.w   -(a2),d5
        cmpi.w  #0x4E80,d5
        beq.s   3f
        cmpi.b  #0x61,(a2)
        dbeq    d4,2b
        bne.s   1b
3:      subq.l  #2,a0
        move.l  a0,4*24(a1)
        move.l  (a0),(a1)+
        addq.l  #2,a0
        addq.w  #1,d3
        cmpi.w  #24,d3
        bne.s   1b
4:      move.l  d3,.Lsnapshot_count
        rts
