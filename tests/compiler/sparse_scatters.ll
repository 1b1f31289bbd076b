; run: sparse-scatters 8 8 avx512
define void @f(<8 x i32> %values, <8 x ptr> %places, <8 x i1> %on) {
; CHECK-DAG: [[FIRST:%[0-9]+]] = extractelement <8 x i32> %values, i32 1
; CHECK-DAG: [[HERE:%[0-9]+]] = extractelement <8 x ptr> %places, i32 1
; CHECK: store i32 [[FIRST]], ptr [[HERE]]
; CHECK-DAG: [[LAST:%[0-9]+]] = extractelement <8 x i32> %values, i32 7
; CHECK-DAG: [[THERE:%[0-9]+]] = extractelement <8 x ptr> %places, i32 7
; CHECK: store i32 [[LAST]], ptr [[THERE]]
  call void @llvm.masked.scatter(<8 x i32> %values, <8 x ptr> align 4 %places, <8 x i1> <i1 0, i1 1, i1 0, i1 0, i1 0, i1 0, i1 0, i1 1>)
; CHECK-NEXT: @llvm.masked.scatter{{.*}}<i1 true, i1 true,
  call void @llvm.masked.scatter(<8 x i32> %values, <8 x ptr> align 4 %places, <8 x i1> <i1 1, i1 1, i1 1, i1 1, i1 1, i1 0, i1 0, i1 0>)
; CHECK-NEXT: @llvm.masked.scatter{{.*}}%on
  call void @llvm.masked.scatter(<8 x i32> %values, <8 x ptr> align 4 %places, <8 x i1> %on)
  ret void
}
