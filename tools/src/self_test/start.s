/* The self-test's start-up. The program has no statics to set up, and every exception halts it. */

        .section .vectors,"a"
        .long   __stack_top, Reset
        .rept   62
        .long   __m68k_stack_overflow
        .endr

        .section .text.boot,"ax"
        .globl  Reset, __m68k_stack_overflow
Reset:  move.l  #0x53454741,0xA14000            /* `SEGA` unlocks the VDP */
        bsr     run_checks
__m68k_stack_overflow:
        stop    #0x2700

