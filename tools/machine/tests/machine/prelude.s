/* What each test program starts with. `set_up` points a5 at the VDP's data port and a6 at its control port. */

        .equ    VRAM, 0x40000000
        .equ    CRAM, 0xC0000000
        .equ    VSRAM, 0x40000010
        .equ    SPRITES, 0x70000003             /* a write to $F000 */
        .equ    DISPLAY_ON, 0x8174
        .equ    START_TIMER, 0x9F80
        .equ    PRINT_TIMER, 0x9F40

        .macro  unlock
        moveq   #15,d0
        and.b   0xA10001,d0
        beq.s   90f
        move.l  #0x53454741,0xA14000
90:
        .endm

        .macro  set_up
        lea     0xC00000,a5
        lea     0xC00004,a6
        move.l  #0x80048134,(a6)
        move.l  #0x8C818F02,(a6)
        move.w  #0x8578,(a6)
        move.l  #SPRITES,(a6)
        move.l  #0,(a5)
        .endm

        .macro  await_vblank
91:     btst    #3,1(a6)
        bne.s   91b
92:     btst    #3,1(a6)
        beq.s   92b
        .endm

        .macro  await_dma
93:     btst    #1,1(a6)
        bne.s   93b
        .endm

/* `source` is a register's worth of each byte: a word address for a transfer, $800000 for a fill. */
        .macro  set_dma source, length
        move.w  #0x9300+((\length)&255),(a6)
        move.w  #0x9400+((\length)>>8),(a6)
        move.w  #0x9500+((\source)&255),(a6)
        move.w  #0x9600+(((\source)>>8)&255),(a6)
        move.w  #0x9700+((\source)>>16),(a6)
        .endm

/* All of a transfer but its last instruction, which is `move.w (sp)+,(a6)`. */
        .macro  arm source, words, command
        set_dma (\source)/2, \words
        move.w  #((\command)&0xFFFF)+0x80,-(sp)
        move.w  #(\command)>>16,(a6)
        .endm

        .macro  transfer source, words, command
        arm     \source, \words, \command
        move.w  (sp)+,(a6)
        .endm

        .macro  take_z80
        move.w  #0x100,0xA11100
        move.w  #0x100,0xA11200
94:     btst    #0,0xA11100
        bne.s   94b
        .endm

/* Starts the 64 bytes at $10000 on the Z80. */
        .macro  start_z80
        take_z80
        lea     0x10000,a0
        lea     0xA00000,a1
        moveq   #63,d0
95:     move.b  (a0)+,(a1)+
        dbra    d0,95b
        move.w  #0,0xA11200
        move.w  #0,0xA11100
        move.w  #0x100,0xA11200
        .endm

        .section .vectors,"a"
        .long   __stack_top, Reset
        .rept   26
        .long   idle
        .endr
        .long   hblank, idle, vblank
        .rept   33
        .long   idle
        .endr

        .section .text.boot,"ax"
Reset:
