// What suits a driver that runs on a CPU. The runtime asks for these forms only there, so they cost a GPU nothing.
#pragma once

#include "targets/gpu/entries.h"
#include "targets/target.h"

enum cpu_form {
    CPU_IN_VECTORS, // of work-items
    CPU_IN_TURN,    // the work-items run one after another
    CPU_ALONE,      // one work-item runs a whole block of a reduction
};

// Comes while the job's module has the kernel's own parts.
enum cpu_form choose_cpu_form(const struct target_job *job, const struct kernel *kernel);
// Answers the questions of device/opencl/tiles.c.
void settle_tile_form(LLVMValueRef entry, const struct kernel *kernel, enum cpu_form form);

// Takes a finished entry point, and its warp size or 0 if it has no warp calls. Gives hd_opencl_entry.vector_lanes.
unsigned choose_vector_lanes(LLVMValueRef function, const struct entry *entry, enum cpu_form form, unsigned warp_size);
