// Arrays to and from NumPy, PyTorch, CuPy and others without a copy. heddle.h leaves this header out, because it needs
// DLPack's own, of version 0.6 or later. It is for host code. Elements are bool, integers, float, double or complex.
#ifndef HEDDLE_DLPACK_H
#define HEDDLE_DLPACK_H

#include "impl/dlpack_tensors.h"

// A DLManagedTensor * for the elements of an array or view. It holds a reference until its deleter is called, and drops
// the lower bounds. Call hd_wait() before the consumer gets it. Memory that DLPack cannot name is an error, and gives
// NULL.
#define hd_array_to_dlpack(array) HD_IMPL_NAMED(HD_IMPL_TO_DLPACK, array)

// A view of the elements of a `const DLTensor *`, which stay the producer's. Does not wait. Another element type or
// rank, a stride that Type rules out, or a GPU that is not the current device is an error, and gives an empty array.
#define hd_array_from_dlpack(Type, label, tensor) HD_IMPL_NAMED(HD_IMPL_FROM_DLPACK, Type, label, tensor)

// What DLPack calls the current device's memory: its GPU, or else kDLCPU.
HD_IMPL_INLINE DLDevice hd_dlpack_device(void) { return hd_impl_dlpack_device(hd_current_device()); }

// The `stream` to give to the __dlpack__ of a producer on a GPU, so that the current queue's later work follows its
// own. It is 0 where hd_dlpack_device gives kDLCPU.
HD_IMPL_INLINE intptr_t hd_dlpack_stream(void) {
    if (hd_dlpack_device().device_type == kDLCPU) return 0;
    hd_queue *queue = hd_use_queue(NULL);
    hd_use_queue(queue);
    intptr_t stream = (intptr_t)hd_queue_native(queue);
    // CUDA's per-thread stream is 2, and work for it goes to the legacy one, 1. For ROCm that one is 0.
    return stream > 2 ? stream : hd_dlpack_device().device_type == kDLCUDA;
}

#endif
