// Comes before each file, after formulas.h. The host defines SUB_GROUP to force the width of a kernel's vectors.
#ifdef SUB_GROUP
#define LANES SUB_GROUP
#define KERNEL kernel __attribute__((intel_reqd_sub_group_size(SUB_GROUP))) void
#else
#define LANES 32
#define KERNEL kernel void
#endif

#define BLOCK_THREADS 256
#define WARPS (BLOCK_THREADS / LANES)
#define BLOCK_KERNEL __attribute__((reqd_work_group_size(BLOCK_THREADS, 1, 1))) KERNEL
#define WARP_KERNEL                                                                                                    \
    kernel __attribute__((reqd_work_group_size(BLOCK_THREADS, 1, 1), intel_reqd_sub_group_size(LANES))) void

#define IN(type) global const type *restrict
#define OUT(type) global type *restrict
