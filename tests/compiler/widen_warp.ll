; run: widen 32 32 avx512
define void @f(i64 %vector, ptr %frame, ptr %p) {
  %lane = call i64 @hd_cpu_lane()
  %own = getelementptr float, ptr %p, i64 %lane
  %x = load float, ptr %own
  %sine = call float @sinf(float %x)
; CHECK-COUNT-2: call <16 x float> @_ZGVeN16v_sinf
  %positive = fcmp ogt float %sine, 0.0
  %votes = call i64 @hd_impl_ballot(i1 %positive)
; CHECK: bitcast <32 x i1> %positive to i32
  %bits = bitcast float %sine to i32
  %first = call i32 @hd_impl_shuffle32(i32 %bits, i32 3)
; CHECK: extractelement <32 x i32> {{.*}}, i32 3
  %source = trunc i64 %lane to i32
  %partner = xor i32 %source, 1
  %swapped = call i32 @hd_impl_shuffle32(i32 %bits, i32 %partner)
; CHECK: call <32 x i32> @hd.permute.v32i32
  ret void
}
declare i64 @hd_cpu_lane()
declare float @sinf(float) memory(none)
declare i64 @hd_impl_ballot(i1)
declare i32 @hd_impl_shuffle32(i32, i32)
