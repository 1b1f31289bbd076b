#pragma once

#include <stdint.h>

#include "api.h"
#include "harness.h"
#include "sim.h"

#define OK(call) assert_int_equal(call, CUDA_SUCCESS)
#define FAILS(call, error) assert_int_equal(call, CUDA_ERROR_##error)

enum { POISON = 0x7b7b7b7b };

// Sets HEDDLE_SIM_<name>.
void set(const char *name, const char *value);

// Makes a GPU's primary context current.
CUcontext use_gpu(CUdevice device);

CUstream new_stream(unsigned flags);
CUevent recorded_event(CUstream stream);
CUdeviceptr device_words(size_t count);
unsigned *pinned_zeros(size_t count);
unsigned word_at(CUdeviceptr address);

// Has the stream write a word of pinned memory.
void put(CUstream stream, unsigned *word, unsigned value);

// Whether reading a byte gives SIGSEGV.
bool faults_on_host(CUdeviceptr address);
