; run: shapes 32 32 avx2
define void @f(i64 %warp, ptr %p, i64 %n) {
  %lane = call i64 @hd_cpu_lane()
; CHECK: lane: stride 1{{$}}
  %first = shl i64 %warp, 5
; CHECK-NEXT: first: uniform
  %rank = or disjoint i64 %first, %lane
; CHECK-NEXT: rank: stride 1{{$}}
  %own_warp = lshr i64 %rank, 5
; CHECK-NEXT: own_warp: uniform
  %half = lshr i64 %rank, 1
; CHECK-NEXT: half: varying
  %narrow = trunc i64 %rank to i32
  %aligned = sext i32 %narrow to i64
; CHECK: aligned: stride 1{{$}}
  %next = add i32 %narrow, 1
  %may_wrap = zext i32 %next to i64
; CHECK: may_wrap: stride 1 guarded
  %backwards = sub i64 %n, %rank
  %element = getelementptr double, ptr %p, i64 %backwards
; CHECK: element: stride -8{{$}}
  %column = srem i64 %rank, %n
; CHECK-NEXT: column: stride 1 guarded
  %row = sdiv i64 %rank, %n
; CHECK-NEXT: row: stride 0 guarded
  %scaled = mul i64 %rank, %n
; CHECK-NEXT: scaled: varying
  %is_first = icmp eq i64 %rank, 0
  %periodic = select i1 %is_first, i64 %n, i64 %rank
; CHECK: periodic: stride 1 guarded
  %same = load i32, ptr %p
; CHECK-NEXT: same: uniform
  %own = load double, ptr %element
; CHECK-NEXT: own: varying
  %ticket = atomicrmw add ptr %p, i32 1 monotonic
; CHECK-NEXT: ticket: varying
  ret void
}
declare i64 @hd_cpu_lane()
