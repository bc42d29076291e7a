/* Where everything goes on a Mega Drive. docs/internals/linker.md explains the layout and the syntax. */

MEMORY
{
  ROM (rx) : ORIGIN = 0x00000000, LENGTH = 4M
  /* The bus has 24 bits, so this is $FF0000. Written this way, its top half has 16-bit addresses. */
  RAM (rw) : ORIGIN = 0xFFFF0000, LENGTH = 64K
}

ENTRY(Reset)

/* The least room that the statics must leave for the stack. */
PROVIDE(__stack_reserve = 2K);

SECTIONS
{
  .vectors ORIGIN(ROM) : { KEEP(*(.vectors)) } > ROM

  /* Filled in when the ROM image is made. */
  .header : { . += 0x100; } > ROM

  /* Code comes before data, so that it stays low in the largest ROM. */
  .text : ALIGN(2)
  {
    *(.text.boot .text.boot.*)
    *(.text .text.*)
    . = ALIGN(2);
  } > ROM

  /* The stack owns all the RAM below the statics, and at least this much. */
  .stack (NOLOAD) : { . += __stack_reserve; } > RAM

  /* The statics are stacked down from the top of RAM. The last 4 bytes stay free, so that no
     one-past-the-end pointer wraps to 0. Start-up copies and clears whole longs. */
  .data ((ORIGIN(RAM) + LENGTH(RAM) - 4 - SIZEOF(.data)) & -ALIGNOF(.data)) : ALIGN(4)
  {
    __data_start = .;
    *(.data .data.*)
    . = ALIGN(4);
    __data_end = .;
  } > RAM AT> ROM

  .bss ((ABSOLUTE(ADDR(.data)) - SIZEOF(.bss)) & -ALIGNOF(.bss)) (NOLOAD) : ALIGN(4)
  {
    __bss_start = .;
    *(.bss .bss.*)
    . = ALIGN(4);
    __bss_end = .;
  } > RAM

  /* Start-up leaves these alone, so they survive the reset button. */
  .uninit ((ABSOLUTE(ADDR(.bss)) - SIZEOF(.uninit)) & -ALIGNOF(.uninit)) (NOLOAD) : ALIGN(4)
  {
    __uninit_start = .;
    *(.uninit .uninit.*)
    . = ALIGN(4);
    __uninit_end = .;
  } > RAM

  /* After the first values of `.data`, which start-up must find even if a reset has left save RAM over the upper ROM. */
  .rodata : ALIGN(2)
  {
    *(.rodata .rodata.*)
    . = ALIGN(2);
  } > ROM

  /* Empty unless the ROM overflows. Then the linker lengthens it, and moves `.rodata.banked*` here. */
  .banked : { *(.banked .banked.sound) } > ROM

  /DISCARD/ : { *(.comment .note .note.* .eh_frame .debug_gdb_scripts) }
}

__data_load = LOADADDR(.data);
__rom_end = ADDR(.banked) + SIZEOF(.banked);
/* The mapper's slots below this address never change. */
PROVIDE(__bank_windows = (ABSOLUTE(ADDR(.banked)) + 512K - 1) & -512K);

__stack_top = ADDR(.uninit);
__stack_bottom = ORIGIN(RAM);
/* Functions that do not check the stack, and interrupts, live in these 512 bytes. */
__stack_limit = __stack_bottom + 512;

ASSERT(SIZEOF(.vectors) == 0x100, "the vector table must be there exactly once: depend on `megadrive` or `m68k-rt`, and put nothing else in `.vectors`");
ASSERT(__stack_reserve > 512, "`__stack_reserve` must be over 512 bytes, which interrupts and small functions use unchecked");
