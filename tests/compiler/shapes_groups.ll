; run: shapes 32 16 avx2
define void @f(ptr %tile, i64 %k) {
  %x = call i64 @hd_cpu_lane_in_group()
  %y = call i64 @hd_cpu_group()
  %cell = getelementptr [16 x float], ptr %tile, i64 %y, i64 %x
; CHECK: cell: stride 4 grouped{{$}}
  %in_row = getelementptr [16 x float], ptr %tile, i64 %y, i64 %k
  %for_row = load float, ptr %in_row
; CHECK: for_row: stride 0 grouped{{$}}
  %transposed = getelementptr [16 x float], ptr %tile, i64 %x, i64 %y
; CHECK: transposed: stride 64 grouped{{$}}
  ret void
}
declare i64 @hd_cpu_lane_in_group()
declare i64 @hd_cpu_group()
