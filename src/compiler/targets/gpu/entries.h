// Builds a kernel's entry points from its parts and the device library.
#pragma once

#include "device/gpu/plan.h"
#include "targets/gpu/batches.h"
#include "targets/gpu/meetings.h"
#include "targets/gpu/model.h"

struct entry {
    const struct kernel *kernel;
    struct gpu_plan plan;
    const char *name; // which holds while passes replace the function

    unsigned most_threads;
    const char *batch;
};

// What the runtime is told about one kernel; see struct hd_gpu_code.
struct gpu_kernel {
    const struct kernel *kernel;
    enum barriers barriers;
    struct batch batch;
    struct entry entries[HD_GPU_FORMS];
    bool arguments_in_buffer, folds_in_memory, keeps_shape;
    unsigned fan;
    GPtrArray *sites;    // words of the host module: a struct hd_gpu_site for each
    GPtrArray *pointers; // likewise a struct hd_gpu_pointer
};

// Takes a list of struct gpu_kernel, whose parts call only the device library and the C library. Leaves the module with
// their entry points, in which the former is inlined.
void build_entries(LLVMModuleRef module, GPtrArray *kernels, const struct gpu_model *model);

// Each struct entry once.
GPtrArray *entry_points(GPtrArray *kernels);
