%Pair = type { i16, i32 }

@table = internal constant <{ ptr, [4 x i8] }> <{ ptr getelementptr (i8, ptr @count, i32 2), [4 x i8] c"ab\00\FF" }>, align 2
@count = internal global i64 -5, align 4
@other = alias i32 (ptr, i32), ptr @sum

define internal i32 @sum(ptr noundef align 2 %pairs, i32 noundef range(i32 0, 99) %length) #0 {
start:
  %buffer = alloca [16 x i8], align 8
  call void @llvm.lifetime.start.p0(ptr %buffer)
  call void @llvm.memset.p0.i32(ptr align 8 %buffer, i8 1, i32 16, i1 false)
  br label %turn

turn:
  %index = phi i32 [ 0, %start ], [ %next, %latch ]
  %total = phi i64 [ 1, %start ], [ %more, %latch ]
  %field = getelementptr inbounds %Pair, ptr %pairs, i32 %index, i32 0
  %tag = load i16, ptr %field, align 2, !range !0, !noundef !1
  switch i16 %tag, label %latch [
    i16 1, label %done
    i16 2, label %odd
  ]

odd:
  %both = call { i16, i1 } @llvm.sadd.with.overflow.i16(i16 %tag, i16 7)
  %value = extractvalue { i16, i1 } %both, 0
  %ninth = udiv i16 %value, 9
  store volatile i16 %ninth, ptr %buffer, align 2
  %old = atomicrmw add ptr @count, i32 1 seq_cst, align 4
  %copy = call i32 asm sideeffect "move.l ${1}, ${0}", "=&d,a,~{memory}"(ptr @table)
  br label %latch

latch:
  %wide = sext i16 %tag to i64
  %more = mul i64 %total, %wide
  %next = add nuw i32 %index, 1
  %again = icmp ult i32 %next, %length
  br i1 %again, label %turn, label %done, !prof !2

done:
  %low = trunc i64 %total to i32
  %zeros = call i32 @llvm.ctlz.i32(i32 %low, i1 false)
  %small = icmp slt i32 %zeros, 9
  %result = select i1 %small, i32 %zeros, i32 -1
  ret i32 %result
}

define i32 @main(ptr %function) {
  %first = call i32 %function(ptr @sum, i32 3)
  %second = tail call i32 @sum(ptr %function, i32 %first)
  ret i32 %second
}

attributes #0 = { nounwind }

!0 = !{i16 0, i16 4}
!1 = !{}
!2 = !{!"branch_weights", i32 2000, i32 1}
