// The libraries that the algorithms are compared with on the CPU, as C sees them.
#ifndef BENCH_ALGORITHMS_PEERS_H
#define BENCH_ALGORITHMS_PEERS_H

#ifdef __cplusplus
#define FROM_LIBRARY extern "C"
#else
// Null in a program that was built without the library.
#define FROM_LIBRARY __attribute__((weak))
#endif

#include "job.h"

#define DECLARE_LIBRARIES(name) FROM_LIBRARY kernel stl_##name, thrust_omp_##name, thrust_tbb_##name;
DECLARE_LIBRARIES(count)
DECLARE_LIBRARIES(find)
DECLARE_LIBRARIES(sum_ints)
DECLARE_LIBRARIES(scan)
DECLARE_LIBRARIES(copy_if)
FROM_LIBRARY kernel thrust_omp_sort, thrust_tbb_sort, highway_sort;

// For Thrust's back end too.
FROM_LIBRARY void use_tbb_threads(int threads);

// The name of a function in the library that this file is being compiled for.
#define PASTE(library, name) library##_##name
#define JOIN(library, name) PASTE(library, name)
#define OWN(name) JOIN(PEER, name)

#endif
