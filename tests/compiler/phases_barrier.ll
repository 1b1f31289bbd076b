; run: phases 8 8 avx2
; Each side of the barrier is a loop over the vectors. What was loaded goes to the frame; an address is computed again.
; CHECK: icmp ult i64 {{.*}}, %vector
; CHECK: [[LOADED:%[0-9]+]] = load <8 x i32>, ptr {{.*}}, align 4
; CHECK: store <8 x i32> [[LOADED]], ptr {{.*}}, align 32
; CHECK: icmp ult i64 {{.*}}, %vector
; CHECK: [[KEPT:%[0-9]+]] = load <8 x i32>, ptr {{.*}}, align 32
; CHECK: [[OWN:%[0-9]+]] = getelementptr <8 x i32>, ptr %p,
; CHECK-NEXT: store <8 x i32> [[KEPT]], ptr [[OWN]]
; CHECK-NOT: hd_impl_barrier
define i32 @f(i64 %vector, ptr %frame, ptr %arguments, ptr %space, ptr %position, ptr %p) {
  %own = getelementptr <8 x i32>, ptr %p, i64 %vector
  %loaded = load <8 x i32>, ptr %own, align 4
  call void @hd_impl_barrier()
  store <8 x i32> %loaded, ptr %own, align 4
  ret i32 0
}
declare void @hd_impl_barrier()
