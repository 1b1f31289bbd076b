// The libraries that the algorithms are compared with on the CPU, under names that C can find.
#ifndef BENCH_ALGORITHMS_PEERS_H
#define BENCH_ALGORITHMS_PEERS_H

#include "job.h"
#include "module.h"

#include <cstdio>

#define DECLARE_LIBRARIES(name) extern "C" kernel stl_##name, thrust_##name, highway_##name;
FOR_EACH_KERNEL(DECLARE_LIBRARIES)

#endif
