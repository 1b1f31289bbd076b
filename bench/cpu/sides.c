#include "sides.h"

#include <stddef.h>

const struct side sides[SIDE_COUNT] = {
    [HEDDLE] = {.name = "heddle", .device = "cpu"},
    [GCC] = {"gcc", "cpu", "gcc", "openmp", .needs = "gcc"},
    [CLANG] = {"clang", "cpu", "clang", "openmp", .needs = "clang's OpenMP runtime"},
    [ISPC] = {"ispc", "cpu", "ispc", "ispc", .needs = "ISPC"},
    [ISPC_DOUBLE] = {"ispc-double", "cpu", "ispc-double", "ispc", .needs = "ISPC"},
    [INTEL] = {"intel", "cpu", "opencl", "opencl", "intel", 0, "OpenCL's loader"},
    [INTEL_8] = {"intel-8", "cpu", "opencl", "opencl", "intel", 8, "OpenCL's loader"},
    [INTEL_16] = {"intel-16", "cpu", "opencl", "opencl", "intel", 16, "OpenCL's loader"},
    [INTEL_32] = {"intel-32", "cpu", "opencl", "opencl", "intel", 32, "OpenCL's loader"},
    [POCL] = {"pocl", "cpu", "opencl", "opencl", "pocl", 0, "OpenCL's loader"},
    [STL] = {"stl", "cpu", "stl", "stl", .needs = "g++ and TBB"},
    [THRUST_OMP] = {"thrust-omp", "cpu", "thrust-omp", "thrust", .needs = "g++ and the CUDA toolkit"},
    [THRUST_TBB] = {"thrust-tbb", "cpu", "thrust-tbb", "thrust", .needs = "g++, TBB and the CUDA toolkit"},
    [HIGHWAY] = {"highway", "cpu", "highway", "highway", .needs = "g++ and Highway"},
    [HEDDLE_OPENCL] = {.name = "heddle-opencl", .device = "opencl", .runtime = "intel"},
    [HEDDLE_OPENCL_16] = {.name = "heddle-opencl-16", .device = "opencl", .runtime = "intel", .lanes = 16},
};
