; run: mask-words 16 16 avx2
define <16 x i32> @f(<16 x float> %start, <16 x i32> %counts) {
entry:
  br label %loop
loop:
  %running = phi <16 x i1> [ splat (i1 true), %entry ], [ %still, %loop ]
; CHECK: [[RUNNING:%[0-9]+]] = phi <16 x i32> [ splat (i32 -1), %entry ], [ [[STILL:%[0-9]+]], %loop ]
  %x = phi <16 x float> [ %start, %entry ], [ %next, %loop ]
  %next = fmul <16 x float> %x, %x
  %small = fcmp olt <16 x float> %next, splat (float 4.0)
; CHECK: [[SMALL:%[0-9]+]] = sext <16 x i1> %small to <16 x i32>
  %still = and <16 x i1> %running, %small
; CHECK: [[STILL]] = and <16 x i32> [[RUNNING]], [[SMALL]]
  %bits = bitcast <16 x i1> %still to i16
  %any = icmp ne i16 %bits, 0
; CHECK: or <8 x i32>
; CHECK: %any = icmp ne i8
  br i1 %any, label %loop, label %end
end:
  %chosen = select <16 x i1> %running, <16 x i32> %counts, <16 x i32> zeroinitializer
; CHECK: end:
; CHECK-NEXT: [[ON:%[0-9]+]] = icmp slt <16 x i32> [[RUNNING]], zeroinitializer
; CHECK-NEXT: select <16 x i1> [[ON]]
  ret <16 x i32> %chosen
}
