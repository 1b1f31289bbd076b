; run: shapes 32 32 avx2
define void @f(i1 %flag) {
entry:
  %lane = call i64 @hd_cpu_lane()
  %low = icmp ult i64 %lane, 4
  br i1 %low, label %outer, label %met
outer:
  br i1 %flag, label %inner, label %agreed
inner:
  br label %agreed
agreed:
  %by_flag = phi i32 [ 1, %outer ], [ 2, %inner ]
; CHECK: by_flag: uniform
  br label %met
met:
  %by_lane = phi i32 [ %by_flag, %agreed ], [ 3, %entry ]
; CHECK: by_lane: varying
  br label %loop
loop:
  %counter = phi i64 [ 0, %met ], [ %next, %loop ]
; CHECK: counter: uniform
  %next = add i64 %counter, 1
  %again = icmp ult i64 %next, %lane
  br i1 %again, label %loop, label %after
after:
  %last = phi i64 [ %next, %loop ]
; CHECK: last: varying
  ret void
}
declare i64 @hd_cpu_lane()
