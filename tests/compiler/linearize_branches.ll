; run: linearize 8 8 avx2
; A varying branch around a store gets a copy for all lanes and one under a mask, and is skipped for none.
; CHECK: %low = icmp ult
; CHECK: [[ALL:%[0-9]+]] = call i1 @hd_cpu_all(i1 %low)
; CHECK-NEXT: br i1 [[ALL]]
; CHECK-DAG: call i1 @hd_cpu_any(i1 %low)
; CHECK-DAG: call void @hd_cpu_under(i1 %low)
; CHECK-DAG: select i1 %low, i32 1,
; A uniform branch stays a branch.
; CHECK-DAG: br i1 %flag
; CHECK-NOT: br i1 %low
define void @f(ptr %p, i1 %flag) {
entry:
  %lane = call i64 @hd_cpu_lane()
  %own = getelementptr i32, ptr %p, i64 %lane
  %low = icmp ult i64 %lane, 4
  br i1 %low, label %write, label %met
write:
  store i32 7, ptr %own
  br label %met
met:
  %value = phi i32 [ 1, %write ], [ 2, %entry ]
  br i1 %flag, label %again, label %end
again:
  store i32 %value, ptr %own
  br label %end
end:
  ret void
}
declare i64 @hd_cpu_lane()
