; run: extremes 8 8 avx2
; A maximum that starts from a number stays one. A minimum that starts from a parameter may be NaN.
; CHECK: [[WINS:%[0-9]+]] = fcmp ogt float %value, %most
; CHECK-NEXT: select i1 [[WINS]], float %value, float %most
; CHECK-NEXT: call float @llvm.minnum.f32(float %least, float %value)
define void @f(ptr %p, float %first) {
entry:
  br label %loop
loop:
  %most = phi float [ 0xFFF0000000000000, %entry ], [ %more, %loop ]
  %least = phi float [ %first, %entry ], [ %less, %loop ]
  %value = load volatile float, ptr %p
  %more = call float @llvm.maxnum.f32(float %value, float %most)
  %less = call float @llvm.minnum.f32(float %least, float %value)
  %again = fcmp olt float %less, %more
  br i1 %again, label %loop, label %end
end:
  ret void
}
