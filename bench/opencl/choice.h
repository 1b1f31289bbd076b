// Which OpenCL runtime a process gets, and how that is set up. Comes before the first call of OpenCL.
#ifndef BENCH_OPENCL_CHOICE_H
#define BENCH_OPENCL_CHOICE_H

#include "module.h"

void choose_runtime(const struct module_setup *setup);

#endif
