; run: groups 4 4 avx512
define void @f(i64 %vector, ptr %frame, ptr %arguments, ptr %p, ptr %q) {
  %lane = call i64 @hd_cpu_lane()
  %first = getelementptr [2 x i32], ptr %p, i64 %lane
  %second = getelementptr i8, ptr %first, i64 4
  %other = getelementptr [2 x i32], ptr %q, i64 %lane
  store i32 7, ptr %second
  %loaded = load i32, ptr %other
; CHECK-NOT: store
; CHECK: [[FORWARDED:%[0-9]+]] = select i1 {{.*}}, <4 x i32> splat (i32 7)
  store i32 %loaded, ptr %first
; CHECK: shufflevector <4 x i32> [[FORWARDED]], <4 x i32> splat (i32 7)
; CHECK-NEXT: [[BOTH:%[0-9]+]] = shufflevector {{.*}} <i32 0, i32 4, i32 1, i32 5>
; CHECK-NEXT: store <4 x i32> [[BOTH]]
; CHECK: [[REST:%[0-9]+]] = shufflevector {{.*}} <i32 2, i32 6, i32 3, i32 7>
; CHECK: store <4 x i32> [[REST]]
  %on = icmp sgt i32 %loaded, 0
  call void @hd_cpu_under(i1 %on)
  store i32 1, ptr %first
  store i32 2, ptr %second
; CHECK: [[MASK:%[0-9]+]] = shufflevector <8 x i1> {{.*}} <i32 0, i32 4, i32 1, i32 5>
; CHECK-NEXT: @llvm.masked.store.v4i32.p0(<4 x i32> <i32 1, i32 2, i32 1, {{.*}} <4 x i1> [[MASK]])
  ret void
}
declare i64 @hd_cpu_lane()
declare void @hd_cpu_under(i1)
