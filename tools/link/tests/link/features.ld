/* All that the linker takes and the cartridge's script does not use. */
MEMORY {
  LOW : org = 0, len = 0x100
  HIGH (rx) : o = ORIGIN(LOW) + LENGTH(LOW), l = 1k
  WORK (!rx) : ORIGIN = 1M, LENGTH = 010000
}
ENTRY(start)
PROVIDE(fallback = start + 2);
PROVIDE(overridden = 0x1234);
PROVIDE(never_used = no_such_symbol);
sum = 1 + 2 * 3 - 4 / 2 % 3 << 2 | 1 & 3;
sum += 0x10;
sum -= 1;
logic = (1 < 2) + (2 <= 1) * 2 + (3 == 3 && 4 != 4) * 4 + (0 || 5 > 4) * 8 + !0 * 16 + (1 >= 1) * 32;
choice = sum > 5 ? MIN(3, 9) : MAX(3, 9);
masked = ~0xF & 0xFFF >> 1;
rounded = ALIGN(0x101, 0x20);
"quoted-name" = MAX(3, 9);

SECTIONS {
  /DISCARD/ : { *(.junk) }
  .start : { *(.start) } > LOW
  after_start = .;
  .table : ALIGN(4) {
    table_start = .;
    KEEP(*(.table.?))
    . += 3;
    . = ALIGN(8);
    . = table_start + 0x20;
    exact = ABSOLUTE(0x77);
    ASSERT(. - table_start == 0x20, "the table has moved");
    *(.k*t .table.*)
  } > LOW
  .gap 0x120 (NOLOAD) : { . += 5; } > HIGH
  .moved : ALIGN(2) { *(.moved) } > WORK AT> HIGH
}
late = LOADADDR(.moved) + SIZEOF(.table) + ALIGNOF(.moved);
