; What GCC's output calls, where `compiler_builtins` lacks it or the runtime has a quicker routine.

define i32 @__mulsi3(i32 %a, i32 %b) {
  %result = mul i32 %a, %b
  ret i32 %result
}

define i32 @__divsi3(i32 %a, i32 %b) {
  %result = sdiv i32 %a, %b
  ret i32 %result
}

define i32 @__udivsi3(i32 %a, i32 %b) {
  %result = udiv i32 %a, %b
  ret i32 %result
}

define i32 @__modsi3(i32 %a, i32 %b) {
  %result = srem i32 %a, %b
  ret i32 %result
}

define i32 @__umodsi3(i32 %a, i32 %b) {
  %result = urem i32 %a, %b
  ret i32 %result
}

define i64 @__muldi3(i64 %a, i64 %b) {
  %result = mul i64 %a, %b
  ret i64 %result
}

; These four do not recurse: a call of one of their names becomes a call of the runtime's routine.
define ptr @memcpy(ptr %to, ptr %from, i32 %length) {
  %result = call ptr @memcpy(ptr %to, ptr %from, i32 %length)
  ret ptr %result
}

define ptr @memmove(ptr %to, ptr %from, i32 %length) {
  %result = call ptr @memmove(ptr %to, ptr %from, i32 %length)
  ret ptr %result
}

define ptr @memset(ptr %to, i32 %byte, i32 %length) {
  %result = call ptr @memset(ptr %to, i32 %byte, i32 %length)
  ret ptr %result
}

define i32 @memcmp(ptr %a, ptr %b, i32 %length) {
  %result = call i32 @memcmp(ptr %a, ptr %b, i32 %length)
  ret i32 %result
}

define i32 @__popcountsi2(i32 %x) {
  %count = call i32 @llvm.ctpop.i32(i32 %x)
  ret i32 %count
}

define i32 @__popcountdi2(i64 %x) {
  %wide = call i64 @llvm.ctpop.i64(i64 %x)
  %count = trunc i64 %wide to i32
  ret i32 %count
}

define i32 @__paritysi2(i32 %x) {
  %count = call i32 @__popcountsi2(i32 %x)
  %parity = and i32 %count, 1
  ret i32 %parity
}

define i32 @__ffssi2(i32 %x) {
  %zeros = call i32 @__ctzsi2(i32 %x)
  %place = add i32 %zeros, 1
  %none = icmp eq i32 %x, 0
  %result = select i1 %none, i32 0, i32 %place
  ret i32 %result
}

define i32 @__clrsbsi2(i32 %x) {
  %sign = ashr i32 %x, 31
  %bits = xor i32 %x, %sign
  %raised = shl i32 %bits, 1
  %marked = or i32 %raised, 1
  %count = call i32 @__clzsi2(i32 %marked)
  ret i32 %count
}

define i32 @__paritydi2(i64 %x) {
  %count = call i32 @__popcountdi2(i64 %x)
  %parity = and i32 %count, 1
  ret i32 %parity
}

define i32 @__ffsdi2(i64 %x) {
  %zeros = call i32 @__ctzdi2(i64 %x)
  %place = add i32 %zeros, 1
  %none = icmp eq i64 %x, 0
  %result = select i1 %none, i32 0, i32 %place
  ret i32 %result
}

define i32 @__clrsbdi2(i64 %x) {
  %sign = ashr i64 %x, 63
  %bits = xor i64 %x, %sign
  %raised = shl i64 %bits, 1
  %marked = or i64 %raised, 1
  %count = call i32 @__clzdi2(i64 %marked)
  ret i32 %count
}

declare i32 @__clzsi2(i32)
declare i32 @__clzdi2(i64)
declare i32 @__ctzsi2(i32)
declare i32 @__ctzdi2(i64)
