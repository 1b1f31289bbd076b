#ifndef BENCH_CG_OPENMP_H
#define BENCH_CG_OPENMP_H

#include "../../examples/cg/cg.h"

double openmp_find_zeta(const struct problem *problem, struct matrix a);

#endif
