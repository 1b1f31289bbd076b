// What the code of an entry point can ask. Once it is inlined, the compiler replaces each of these calls.
#pragma once

#include "device/gpu/hardware.h"

const struct gpu_plan *hd_gpu_plan(void);
const struct hd_gpu_call *hd_gpu_call(void);
const void *hd_gpu_arguments(void);

// The thread's own variables: its indices, as in hd_failure; its partial result; and room for at least one more, and
// for one less than `results_per_lane`. Results are padded to whole words at the end.
int64_t *hd_gpu_indices(void);
void *hd_gpu_local_partial(void);
void *hd_gpu_local_spare(void);

// The kernel's parts.
void hd_gpu_run(const void *arguments, void *partial, const int64_t *indices);
void hd_gpu_run_batch(const void *arguments, void *partial, const int64_t *indices, int64_t gap);
void hd_gpu_initialise(const void *arguments, void *partial);
void hd_gpu_combine(const void *arguments, void *into, const void *from);

// Unlike memcpy, it knows how a result is aligned.
void hd_gpu_copy_result(void *to, const void *from);
