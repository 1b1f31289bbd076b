// The part of the CUDA driver API that the simulator has. With SIM_TOOLKIT_HEADER, cuda.h declares it instead.
#pragma once

#include <stddef.h>

#include "constants.h"

#ifdef SIM_TOOLKIT_HEADER

// This makes cuda.h declare every version of a function under the name that the library exports.
#define __CUDA_API_VERSION_INTERNAL
#include <cuda.h>
#define CONSTANT(name, value, ...) _Static_assert((name) == (value), #name);
CUDA_RESULTS(CONSTANT)
CUDA_CONSTANTS(CONSTANT)

#else

#define CONSTANT(name, value, ...) name = (value),
enum { CUDA_RESULTS(CONSTANT) CUDA_CONSTANTS(CONSTANT) };
#define CU_STREAM_LEGACY ((CUstream)1)
#define CU_STREAM_PER_THREAD ((CUstream)2)
typedef unsigned CUresult, CUdevice_attribute, CUfunction_attribute, CUpointer_attribute, CUjit_option;

#endif

// C lets a typedef be repeated only with the same type, so cuda.h checks these too.
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;
typedef void (*CUhostFn)(void *);

#ifndef SIM_TOOLKIT_HEADER
#include "functions.h"
#endif
