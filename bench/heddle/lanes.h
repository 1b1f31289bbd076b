// The warp size of the kernels that count on one. ../opencl builds them again with another.
#ifndef BENCH_HEDDLE_LANES_H
#define BENCH_HEDDLE_LANES_H

#ifdef HD_WARP_SIZE
enum { LANES = HD_WARP_SIZE };
#else
enum { LANES = 32 };
#endif

#endif
