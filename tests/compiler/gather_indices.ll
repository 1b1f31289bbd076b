; run: gather-indices 8 8 avx2
define <8 x i32> @f(ptr %table, <8 x i32> %index, <8 x i1> %on) {
entry:
  %long = zext <8 x i32> %index to <8 x i64>
  %entries = getelementptr { i32, i32 }, ptr %table, <8 x i64> %long
  %values = getelementptr i8, <8 x ptr> %entries, i64 4
  br label %later
later:
; CHECK: later:
; CHECK-NEXT: [[MEMBER:%[0-9]+]] = getelementptr {{.*}}i8, ptr %table, i64 4
; CHECK-NEXT: [[MIDDLE:%[0-9]+]] = getelementptr { i32, i32 }, ptr [[MEMBER]], i64 2147483648
; CHECK-NEXT: [[SIGNED:%[0-9]+]] = xor <8 x i32> %index, splat (i32 -2147483648)
; CHECK-NEXT: [[LONG:%[0-9]+]] = sext <8 x i32> [[SIGNED]] to <8 x i64>
; CHECK-NEXT: [[ADDRESS:%[0-9]+]] = getelementptr { i32, i32 }, ptr [[MIDDLE]], <8 x i64> [[LONG]]
; CHECK-NEXT: @llvm.masked.gather{{.*}}[[ADDRESS]]
  %found = call <8 x i32> @llvm.masked.gather.v8i32.v8p0(<8 x ptr> align 4 %values, <8 x i1> %on, <8 x i32> poison)
  ret <8 x i32> %found
}
