; run: linearize 8 8 avx2
; The loop runs while any lane does, and each lane keeps the value that it left with.
; CHECK: [[RUNNING:%[^ ]+]] = phi i1 [ true, %entry ], [ [[STAYING:%[^,]+]],
; CHECK: call void @hd_cpu_under(i1 [[RUNNING]])
; CHECK: [[STAYING]] = select i1 [[RUNNING]], i1 %again, i1 false
; CHECK: [[LEAVING:%[^ ]+]] = select i1 [[RUNNING]], i1 %{{[0-9]+}}, i1 false
; CHECK: %blend = select i1 [[LEAVING]], i64 %next,
; CHECK: call i1 @hd_cpu_any(i1 [[STAYING]])
; CHECK: call void @hd_cpu_under(i1 true)
; CHECK: store i64 %blend
define void @f(ptr %p) {
entry:
  %lane = call i64 @hd_cpu_lane()
  br label %loop
loop:
  %counter = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %counter, 1
  %again = icmp ult i64 %next, %lane
  br i1 %again, label %loop, label %after
after:
  store i64 %next, ptr %p
  ret void
}
declare i64 @hd_cpu_lane()
