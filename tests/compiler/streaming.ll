; run: streaming 16 16 avx2
define i32 @f(ptr %arguments, ptr %space, i64 %first, i64 %last, ptr %scratch) {
entry:
; CHECK: [[STREAMS:%[0-9]+]] = icmp ule i64 %{{[0-9]+}}, 4
; CHECK: [[FORBIDDEN:%[0-9]+]] = select i1 [[STREAMS]], i64 63, i64 -1
  %out = load ptr, ptr %arguments
  %field = getelementptr i8, ptr %arguments, i64 8
  %both = load ptr, ptr %field
  br label %loop
loop:
  %strip = phi i64 [ %first, %entry ], [ %next, %loop ]
  %updated = getelementptr <16 x float>, ptr %both, i64 %strip
  %written = getelementptr <16 x float>, ptr %out, i64 %strip
  %values = load <16 x float>, ptr %updated, align 4
  store <16 x float> zeroinitializer, ptr %updated, align 4
  store <16 x float> %values, ptr %written, align 4
; CHECK: [[ADDRESS:%[0-9]+]] = ptrtoint ptr [[WRITTEN:%[0-9a-z]+]]
; CHECK-NEXT: and i64 [[ADDRESS]], [[FORBIDDEN]]
  %next = add i64 %strip, 1
  %more = icmp ult i64 %next, %last
  br i1 %more, label %loop, label %end
end:
; CHECK: br i1 [[STREAMS]], label %fence
  ret i32 0
}
; CHECK-NOT: nontemporal
; CHECK: store <16 x float> %{{.*}}, ptr [[WRITTEN]], align 64, !nontemporal
; CHECK-NOT: nontemporal
; CHECK: fence seq_cst
