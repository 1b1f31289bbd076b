# Makes AMD's IR the host's: one address space, and calls of stand_in/waves.c in place of intrinsics.
/^target /d
s/, addrspace\(5\)//
s/ addrspace\([0-9]\)//g
s/addrspacecast/bitcast/g
s/ amdgpu_kernel / /
s/@llvm\.amdgcn\./@amdgcn./g
