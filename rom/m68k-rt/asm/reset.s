/* The vector table, and the way from reset to the entry function. */

        .section .vectors,"a"
        .balign 2
        .long   __stack_top
        .long   Reset
        .long   __m68k_bus_error
        .long   __m68k_address_error
        .long   __m68k_illegal
        .long   __m68k_divide_by_zero
        .long   __m68k_check
        .long   __m68k_trapv
        .long   __m68k_privilege
        .long   __m68k_trace
        .long   __m68k_illegal                  /* line A */
        .long   __m68k_illegal                  /* line F */
        .rept   13                              /* reserved, uninitialised and spurious */
        .long   __m68k_unhandled
        .endr
        .long   __m68k_level1, __m68k_level2, __m68k_level3, __m68k_level4
        .long   __m68k_level5, __m68k_level6, __m68k_level7
        .rept   16
        .long   __m68k_trap
        .endr
        .rept   16                              /* reserved */
        .long   __m68k_unhandled
        .endr

        .section .text.boot,"ax"
        .balign 2
        .globl  Reset
Reset:  move.w  #0x2700,sr
        lea     __stack_top,sp                  /* a flash cartridge's menu may jump here */
        bsr     __m68k_pre_init

        lea     __data_start,a0
        lea     __data_load,a1
        move.l  #__data_end,d0
        sub.l   a0,d0
        bsr     __m68k_memcpy

        lea     __bss_start,a0
        moveq   #0,d0
        move.l  #__bss_end,d1
        sub.l   a0,d1
        bsr     __m68k_memset

        bsr     __m68k_main
__m68k_halt:
        stop    #0x2700
        bra.s   __m68k_halt
__m68k_no_pre_init:
        rts

/* What a program gets unless it defines its own. */
        .weak   __m68k_pre_init, __m68k_fault
        .set    __m68k_pre_init, __m68k_no_pre_init
        .set    __m68k_fault, __m68k_halt
        .weak   __m68k_level1, __m68k_level2, __m68k_level3, __m68k_level4
        .weak   __m68k_level5, __m68k_level6, __m68k_level7
        .set    __m68k_level1, __m68k_unhandled
        .set    __m68k_level2, __m68k_level2_default
        .set    __m68k_level3, __m68k_unhandled
        .set    __m68k_level4, __m68k_level4_default
        .set    __m68k_level5, __m68k_unhandled
        .set    __m68k_level6, __m68k_unhandled
        .set    __m68k_level7, __m68k_unhandled

/* A library's handlers, which yield to the program's. */
        .weak   __m68k_level2_default, __m68k_level4_default
        .set    __m68k_level2_default, __m68k_unhandled
        .set    __m68k_level4_default, __m68k_unhandled
