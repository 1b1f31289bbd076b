; run: mask-bytes 32 32 baseline
; A mask of more lanes than a register has bytes goes from block to block as bytes. A shorter one stays as it is.
; CHECK: [[BYTES:%[0-9]+]] = sext <32 x i1> %both to <32 x i8>
; CHECK: other:
; CHECK: [[BOTH:%[0-9]+]] = icmp slt <32 x i8> [[BYTES]], zeroinitializer
; CHECK: %not = xor <32 x i1> [[BOTH]]
; CHECK: join:
; CHECK-NEXT: [[MET:%[0-9]+]] = phi <32 x i8>
; CHECK-NEXT: phi <16 x i1>
; CHECK-NEXT: icmp slt <32 x i8> [[MET]], zeroinitializer
define <32 x i1> @f(<32 x i1> %a, <32 x i1> %b, <16 x i1> %short, i1 %c) {
entry:
  %both = and <32 x i1> %a, %b
  br i1 %c, label %other, label %join
other:
  %not = xor <32 x i1> %both, splat (i1 true)
  br label %join
join:
  %met = phi <32 x i1> [ %both, %entry ], [ %not, %other ]
  %kept = phi <16 x i1> [ %short, %entry ], [ zeroinitializer, %other ]
  ret <32 x i1> %met
}
