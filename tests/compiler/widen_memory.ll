; run: widen 8 8 avx2
define void @f(i64 %vector, ptr %frame, ptr %p, ptr %q) {
  %lane = call i64 @hd_cpu_lane()
  %own = getelementptr i32, ptr %p, i64 %lane
  %index = load i32, ptr %own
; CHECK: load <8 x i32>, ptr
  %same = load i32, ptr %q
; CHECK: %same = load i32, ptr %q
  %far = getelementptr i32, ptr %q, i32 %index
  %gathered = load i32, ptr %far
; CHECK: call <8 x i32> @llvm.masked.gather
  %on = icmp slt i32 %gathered, %same
  call void @hd_cpu_under(i1 %on)
  %divisor = load i32, ptr %own
; CHECK: [[LOADED:%[0-9]+]] = call <8 x i32> @llvm.masked.load{{.*}} <8 x i1> %on
; CHECK-NEXT: [[FROZEN:%[0-9]+]] = freeze <8 x i32> [[LOADED]]
  %quotient = sdiv i32 %index, %divisor
; CHECK: [[SAFE:%[0-9]+]] = select <8 x i1> %on, <8 x i32> [[FROZEN]], <8 x i32> splat (i32 1)
; CHECK: [[REAL:%[0-9]+]] = sitofp <8 x i32> [[SAFE]]
; CHECK-NEXT: fdiv <8 x double> {{.*}}, [[REAL]]
; CHECK-NEXT: [[QUOTIENT:%[0-9]+]] = fptosi
  store i32 %quotient, ptr %own
; CHECK: store <8 x i32> [[QUOTIENT]]
; CHECK: call void @llvm.masked.store{{.*}} [[QUOTIENT]],{{.*}} <8 x i1> %on
  ret void
}
declare i64 @hd_cpu_lane()
declare void @hd_cpu_under(i1)
