// Arrays to and from NumPy, PyTorch, CuPy and others without a copy. heddle.h leaves this header out, because it needs
// DLPack's own, of version 0.6 or later. It is for host code. Elements are bool, integers, float, double or complex.
#ifndef HEDDLE_DLPACK_H
#define HEDDLE_DLPACK_H

#include "impl/dlpack_export.h"
#include "impl/dlpack_import.h"

// A `struct DLManagedTensorVersioned *` for the elements of an array or view, read-only if they are const. It holds a
// reference until its deleter is called, and drops the lower bounds.
//
// `stream` is the consumer's, as __dlpack__ gets it, with 0 for None. On a GPU that stream is made to follow the work
// now in the current queue. For a tensor of kDLCPU the host waits for that work instead. With -1 neither happens.
//
// Memory that DLPack cannot name is an error, and gives NULL.
#define hd_array_to_dlpack(array, stream) HD_IMPL_NAMED(HD_IMPL_TO_DLPACK, true, versioned, array, stream)

// The same as a DLManagedTensor *, for a consumer that gives no max_version of 1 or more. That cannot be read-only, so
// const elements are an error.
#define hd_array_to_unversioned_dlpack(array, stream)                                                                  \
    HD_IMPL_NAMED(HD_IMPL_TO_DLPACK, false, unversioned, array, stream)

// The DLDevice of those tensors, for __dlpack_device__. It is kDLExtDev for memory that DLPack cannot name.
#define hd_array_dlpack_device(array) HD_IMPL_NAMED(HD_IMPL_ASK, hd_impl_dlpack_place, array)

// A view of a tensor's elements, which stay the producer's. `tensor` points at a DLManagedTensorVersioned, a
// DLManagedTensor or a DLTensor. Does not wait.
//
// These are errors, and give an empty array: another major version, element type or rank; a read-only tensor, unless
// Type has const elements; a stride that Type rules out; a GPU that is not the current device.
#define hd_array_from_dlpack(Type, label, tensor) HD_IMPL_NAMED(HD_IMPL_FROM_DLPACK, Type, label, tensor)

// The `stream` to give to the __dlpack__ of a producer on a GPU, so that the current queue's later work follows its
// own. It is 0 for a device that DLPack does not know as a GPU.
HD_IMPL_INLINE intptr_t hd_dlpack_stream(void) {
    DLDeviceType kind = hd_impl_dlpack_device(hd_current_device()).device_type;
    if (kind == kDLCPU) return 0;
    intptr_t stream = (intptr_t)hd_queue_native(hd_current_queue());
    // CUDA's per-thread stream is 2, and work for it goes to the legacy one, 1. For ROCm that one is 0.
    return stream > 2 ? stream : kind == kDLCUDA;
}

#endif
