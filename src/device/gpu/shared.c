// A block's shared memory.
#include <heddle/impl/primitives.h>

#include "device/gpu/hardware.h"

#define SHARED __attribute__((address_space(3)))

// An array without a definition is the launch's dynamic shared memory.
extern SHARED _Alignas(HD_MAX_ALIGNMENT) char hd_gpu_dynamic[];
static SHARED uint32_t counter __attribute__((loader_uninitialized));
static SHARED _Alignas(GPU_SHARED_RESULT_BYTES) char results[HD_MAX_BLOCK_THREADS / GPU_LANES * GPU_SHARED_RESULT_BYTES]
    __attribute__((loader_uninitialized));

void *hd_impl_shared_memory(void) { return (void *)hd_gpu_dynamic; }
uint32_t *hd_gpu_shared_counter(void) { return (uint32_t *)&counter; }
void *hd_gpu_shared_results(void) { return (void *)results; }
