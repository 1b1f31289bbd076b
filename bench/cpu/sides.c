#include "sides.h"

#include <stddef.h>

const struct side sides[SIDE_COUNT] = {
    [HEDDLE] = {.name = "heddle", .device = "cpu"},
    [GCC] = {"gcc", "cpu", "gcc", "openmp", .needs = "gcc"},
    [CLANG] = {"clang", "cpu", "clang", "openmp", .needs = "clang's OpenMP runtime"},
    [ISPC] = {"ispc", "cpu", "ispc", "ispc", .needs = "ISPC"},
    [INTEL] = {"intel", "cpu", "opencl", "opencl", "intel", 0, "an OpenCL runtime"},
    [INTEL_8] = {"intel-8", "cpu", "opencl", "opencl", "intel", 8, "an OpenCL runtime"},
    [INTEL_16] = {"intel-16", "cpu", "opencl", "opencl", "intel", 16, "an OpenCL runtime"},
    [INTEL_32] = {"intel-32", "cpu", "opencl", "opencl", "intel", 32, "an OpenCL runtime"},
    [POCL] = {"pocl", "cpu", "opencl", "opencl", "pocl", 0, "an OpenCL runtime"},
    [STL] = {"stl", "cpu", "stl", "stl", .needs = "g++ and TBB"},
    [THRUST_OMP] = {"thrust-omp", "cpu", "thrust-omp", "thrust", .needs = "g++ and the CUDA toolkit"},
    [THRUST_TBB] = {"thrust-tbb", "cpu", "thrust-tbb", "thrust", .needs = "g++, TBB and the CUDA toolkit"},
    [HIGHWAY] = {"highway", "cpu", "highway", "highway", .needs = "g++ and Highway"},
};
