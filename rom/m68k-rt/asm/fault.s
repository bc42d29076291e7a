/* Every exception that has no handler builds a `Fault` (src/fault.rs) and passes it to the hook. */

        .section .text.__m68k_exceptions,"ax"
        .balign 2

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

/* The stack pointer may be anywhere by now, so this uses no stack. */
        .globl  __m68k_stack_overflow
__m68k_stack_overflow:
        move.w  #0x2700,sr
        moveq   #10,d0
        moveq   #0,d1
        moveq   #0,d2
        bra.s   4f

2:      move.w  #0x2700,sr
        move.l  (sp)+,d0
        subi.l  #__m68k_address_error,d0
        lsr.w   #1,d0                           /* the cause */
        moveq   #0,d2
        cmpi.w  #2,d0
        bcc.s   3f
        move.l  2(sp),d2                        /* bus and address errors push 8 more bytes, with the address */
        addq.l  #8,sp
3:      move.l  2(sp),d1

4:      lea     __stack_top,sp
        move.w  d0,-(sp)
        movem.l d1-d2,-(sp)
        pea     (sp)
        bsr     __m68k_fault
