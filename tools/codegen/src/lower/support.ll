; Bit tricks too long to repeat at every use. They avoid multiplication, which is slow on the 68000.

define i32 @__mega_count_ones(i32 %x) {
  %odd = lshr i32 %x, 1
  %odd.bits = and i32 %odd, 1431655765
  %twos = sub i32 %x, %odd.bits
  %twos.low = and i32 %twos, 858993459
  %twos.shifted = lshr i32 %twos, 2
  %twos.high = and i32 %twos.shifted, 858993459
  %fours = add i32 %twos.low, %twos.high
  %upper = lshr i32 %fours, 16
  %folded = add i32 %fours, %upper
  %nibbles.low = and i32 %folded, 3855
  %nibbles.shifted = lshr i32 %folded, 4
  %nibbles.high = and i32 %nibbles.shifted, 3855
  %bytes = add i32 %nibbles.low, %nibbles.high
  %byte.high = lshr i32 %bytes, 8
  %sum = add i32 %bytes, %byte.high
  %count = and i32 %sum, 63
  ret i32 %count
}

@nibble_leading_zeros = private constant [16 x i8] c"\04\03\02\02\01\01\01\01\00\00\00\00\00\00\00\00", align 1

define i32 @__mega_leading_zeros(i32 %x) {
  %upper = lshr i32 %x, 16
  %upper.word = trunc i32 %upper to i16
  %lower.word = trunc i32 %x to i16
  %is.word = icmp eq i16 %upper.word, 0
  %word = select i1 %is.word, i16 %lower.word, i16 %upper.word
  %after.word = select i1 %is.word, i16 28, i16 12
  %is.byte = icmp ult i16 %word, 256
  %upper.byte = lshr i16 %word, 8
  %less.byte = sub i16 %after.word, 8
  %byte = select i1 %is.byte, i16 %word, i16 %upper.byte
  %after.byte = select i1 %is.byte, i16 %after.word, i16 %less.byte
  %is.nibble = icmp ult i16 %byte, 16
  %upper.nibble = lshr i16 %byte, 4
  %less.nibble = sub i16 %after.byte, 4
  %nibble = select i1 %is.nibble, i16 %byte, i16 %upper.nibble
  %after.nibble = select i1 %is.nibble, i16 %after.byte, i16 %less.nibble
  %entry = getelementptr i8, ptr @nibble_leading_zeros, i16 %nibble
  %within = load i8, ptr %entry, align 1
  %above = trunc i16 %after.nibble to i8
  %sum = add i8 %above, %within
  %count = zext i8 %sum to i32
  ret i32 %count
}

define i32 @__mega_trailing_zeros(i32 %x) {
  %less = add i32 %x, -1
  %inverse = xor i32 %x, -1
  %below = and i32 %less, %inverse
  %rest = call i32 @__mega_leading_zeros(i32 %below)
  %count = sub i32 32, %rest
  ret i32 %count
}

define i32 @__mega_reverse_bits(i32 %x) {
  %bytes = call i32 @llvm.bswap.i32(i32 %x)
  %nibbles = call i32 @exchange(i32 %bytes, i32 4, i32 252645135)
  %pairs = call i32 @exchange(i32 %nibbles, i32 2, i32 858993459)
  %bits = call i32 @exchange(i32 %pairs, i32 1, i32 1431655765)
  ret i32 %bits
}

; Exchanges the bits under a mask with those a distance above them.
define internal i32 @exchange(i32 %x, i32 %distance, i32 %mask) {
  %low = and i32 %x, %mask
  %raised = shl i32 %low, %distance
  %shifted = lshr i32 %x, %distance
  %lowered = and i32 %shifted, %mask
  %both = or i32 %raised, %lowered
  ret i32 %both
}
