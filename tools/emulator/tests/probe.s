| A ROM that shows each thing that the drivers can observe. The backdrop is red, or green while B is held,
| and the top left pixel has a colour of its own.
| SKIP_TMSS leaves the VDP locked, and FREEZE reads an address that nothing answers.
	.equ FRAMES, 0xFF0000		| long: frames since reset
	.equ VERSION, 0xFF0004		| byte: the version register
	.equ UNTOUCHED, 0xFF0100

	.long 0, start
	.org 0x100
	.ascii "SEGA MEGA DRIVE "
	.org 0x1F0
	.ascii "JUE             "
start:	move.b 0xA10001, %d0
	move.b %d0, VERSION
	clr.l FRAMES
.ifndef SKIP_TMSS
	and.b #15, %d0
	beq.s 1f
	move.l #0x53454741, 0xA14000
.endif
1:	lea 0xC00004, %a0
	lea 0xC00000, %a1
	move.l #0x80048144, (%a0)
	move.l #0x8C818F02, (%a0)
	move.l #0x40000003, (%a0)	| VRAM 0xC000
	move.w #1, (%a1)
	move.l #0x82309001, (%a0)	| is plane A, 64 cells wide
	move.l #0x40200000, (%a0)	| tile 1
	move.w #0x1000, (%a1)
	move.l #0xC0020000, (%a0)	| colour 1
	move.w #0x0A42, (%a1)
	move.b #0x40, 0xA10009
	move.b #0x40, 0xA10003

	move.w #0x9E00 + 'h', (%a0)
	move.w #0x9E00 + 'i', (%a0)
	move.w #0x9E00, (%a0)
	move.w #0x9FC0, (%a0)
	.rept 100
	nop
	.endr
	move.w #0x9F00, (%a0)
	move.l UNTOUCHED, %d0
	beq.s 1f
	move.w #0x9E00 + '?', (%a0)
	move.w #0x9E00, (%a0)
1:
.ifdef FREEZE
	move.w 0xB00000, %d0
.endif

frame:	btst #3, 1(%a0)
	bne.s frame
1:	btst #3, 1(%a0)
	beq.s 1b
	addq.l #1, FRAMES
	move.w #0x000E, %d0
	btst #4, 0xA10003
	bne.s 1f
	move.w #0x00E0, %d0
1:	move.l #0xC0000000, (%a0)
	move.w %d0, (%a1)
	bra.s frame
	.org 0x20000
