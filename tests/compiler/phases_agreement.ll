; run: phases 8 8 avx2
; All vectors agree on the counter, so it never enters a frame, and none is asked whether it has finished. The loop over
; the vectors ends at the first one that is past the counter.
; CHECK-NOT: {{resume|store}}
; CHECK: [[GOES_ON:%[0-9]+]] = and i1 %{{[0-9]+}}, [[BUSY:%busy[0-9]*]]
; CHECK-NEXT: br i1 [[GOES_ON]]
; CHECK-NOT: {{resume|store}}
; CHECK: [[BUSY]] = or i1 false, %works
; CHECK: store <8 x i32> zeroinitializer
; CHECK-NOT: {{resume|store}}
define i32 @f(i64 %vector, ptr %frame, ptr readonly %arguments, ptr %space, ptr %position, ptr %shared) {
entry:
  %count = load i64, ptr %arguments
  br label %loop
loop:
  %half = phi i64 [ %count, %entry ], [ %next, %met ]
  %works = icmp ult i64 %vector, %half
  br i1 %works, label %work, label %met
work:
  %own = getelementptr <8 x i32>, ptr %shared, i64 %vector
  store <8 x i32> zeroinitializer, ptr %own
  br label %met
met:
  call void @hd_impl_barrier()
  %next = lshr i64 %half, 1
  %again = icmp ne i64 %next, 0
  br i1 %again, label %loop, label %end
end:
  ret i32 0
}
declare void @hd_impl_barrier()
