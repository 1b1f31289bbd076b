; run: packed-sums 1 1 avx2
define double @f(ptr %x, double %a, double %b, i64 %n) {
entry:
  br label %neighbours
neighbours:
; CHECK: neighbours:
; CHECK: %sums = phi <2 x double> [ <double 1.000000e+00, double 2.000000e+00>, %entry ], [ [[NEXT:%[0-9]+]], %neighbours ]
; CHECK: [[BOTH:%[0-9]+]] = load <2 x double>, ptr %first, align 8
; CHECK: [[NEXT]] = call <2 x double> @llvm.fma.v2f64(<2 x double> [[BOTH]], {{.*}} %sums)
  %i = phi i64 [ 0, %entry ], [ %i.next, %neighbours ]
  %t = phi double [ %t.next, %neighbours ], [ 2.0, %entry ]
  %s = phi double [ 1.0, %entry ], [ %s.next, %neighbours ]
  %first = getelementptr double, ptr %x, i64 %i
  %i.odd = or disjoint i64 %i, 1
  %second = getelementptr double, ptr %x, i64 %i.odd
  %x0 = load double, ptr %first, align 8
  %x1 = load double, ptr %second, align 8
  %s.next = call double @llvm.fma.f64(double %x0, double %a, double %s)
  %t.next = call double @llvm.fma.f64(double %x1, double %b, double %t)
  %i.next = add i64 %i, 2
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %neighbours, label %writes
writes:
; The store may change what the first load has read.
; CHECK: writes:
; CHECK-NOT: x double>
  %j = phi i64 [ 0, %neighbours ], [ %j.next, %writes ]
  %u = phi double [ %s.next, %neighbours ], [ %u.next, %writes ]
  %v = phi double [ %t.next, %neighbours ], [ %v.next, %writes ]
  %left = getelementptr double, ptr %x, i64 %j
  %right = getelementptr i8, ptr %left, i64 8
  %y0 = load double, ptr %left, align 8
  store double %a, ptr %x
  %y1 = load double, ptr %right, align 8
  %u.next = call double @llvm.fma.f64(double %y0, double %a, double %u)
  %v.next = call double @llvm.fma.f64(double %y1, double %b, double %v)
  %j.next = add i64 %j, 2
  %again = icmp slt i64 %j.next, %n
  br i1 %again, label %writes, label %end
end:
  %result = fsub double %u.next, %v.next
  ret double %result
}
