// What Heddle uses of NVIDIA's cuda.h, so that it builds without the toolkit. A test compares the two.
#pragma once

// X(field of struct entry_points, function, the version in its symbol). Each is the oldest symbol with today's meaning.
#define CUDA_ENTRY_POINTS(X)                                                                                           \
    X(initialise, cuInit, "")                                                                                          \
    X(version, cuDriverGetVersion, "")                                                                                 \
    X(result_name, cuGetErrorName, "")                                                                                 \
    X(count_devices, cuDeviceGetCount, "")                                                                             \
    X(find_device, cuDeviceGet, "")                                                                                    \
    X(device_name, cuDeviceGetName, "")                                                                                \
    X(device_attribute, cuDeviceGetAttribute, "")                                                                      \
    X(device_memory, cuDeviceTotalMem, "_v2")                                                                          \
    X(retain_context, cuDevicePrimaryCtxRetain, "")                                                                    \
    X(get_context, cuCtxGetCurrent, "")                                                                                \
    X(set_context, cuCtxSetCurrent, "")                                                                                \
    X(wait_for_context, cuCtxSynchronize, "")                                                                          \
    X(new_stream, cuStreamCreate, "")                                                                                  \
    X(free_stream, cuStreamDestroy, "_v2")                                                                             \
    X(stream_context, cuStreamGetCtx, "")                                                                              \
    X(query_stream, cuStreamQuery, "")                                                                                 \
    X(wait_for_stream, cuStreamSynchronize, "")                                                                        \
    X(hold_stream, cuStreamWaitEvent, "")                                                                              \
    X(new_event, cuEventCreate, "")                                                                                    \
    X(free_event, cuEventDestroy, "_v2")                                                                               \
    X(record_event, cuEventRecord, "")                                                                                 \
    X(query_event, cuEventQuery, "")                                                                                   \
    X(wait_for_event, cuEventSynchronize, "")                                                                          \
    X(milliseconds, cuEventElapsedTime, "")                                                                            \
    X(allocate, cuMemAlloc, "_v2")                                                                                     \
    X(allocate_managed, cuMemAllocManaged, "")                                                                         \
    X(allocate_pinned, cuMemHostAlloc, "")                                                                             \
    X(release, cuMemFree, "_v2")                                                                                       \
    X(release_pinned, cuMemFreeHost, "")                                                                               \
    X(pointer_attributes, cuPointerGetAttributes, "")                                                                  \
    X(copy, cuMemcpyAsync, "")                                                                                         \
    X(copy_between, cuMemcpyPeerAsync, "")                                                                             \
    X(fill, cuMemsetD8Async, "")                                                                                       \
    X(load_module, cuModuleLoadDataEx, "")                                                                             \
    X(unload_module, cuModuleUnload, "")                                                                               \
    X(find_function, cuModuleGetFunction, "")                                                                          \
    X(function_attribute, cuFuncGetAttribute, "")                                                                      \
    X(set_function_attribute, cuFuncSetAttribute, "")                                                                  \
    X(launch, cuLaunchKernel, "")

// X(field of struct driver_constants, name, value)
#define CUDA_CONSTANTS(X)                                                                                              \
    X(device.max_block_threads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)                                          \
    X(device.max_block_z, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 4)                                                      \
    X(device.max_grid_x, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 5)                                                        \
    X(device.max_grid_y, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 6)                                                        \
    X(device.max_grid_z, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 7)                                                        \
    X(device.plain_shared_bytes, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 8)                                   \
    X(device.warp_size, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 10)                                                             \
    X(device.multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                                            \
    X(device.major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                                                  \
    X(device.minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                                                  \
    X(device.concurrent_managed_access, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 89)                             \
    X(device.opt_in_shared_bytes, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)                           \
    X(function.max_block_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                                          \
    X(function.local_bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3)                                                     \
    X(function.registers, CU_FUNC_ATTRIBUTE_NUM_REGS, 4)                                                               \
    X(function.max_dynamic_shared_bytes, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)                           \
    X(pointer.memory_type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2)                                                        \
    X(pointer.is_managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, 8)                                                          \
    X(pointer.ordinal, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, 9)                                                         \
    X(host_memory, CU_MEMORYTYPE_HOST, 1)                                                                              \
    X(device_memory, CU_MEMORYTYPE_DEVICE, 2)                                                                          \
    X(error_log, CU_JIT_ERROR_LOG_BUFFER, 5)                                                                           \
    X(error_log_bytes, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)                                                          \
    X(non_blocking, CU_STREAM_NON_BLOCKING, 1)                                                                         \
    X(untimed, CU_EVENT_DISABLE_TIMING, 2)                                                                             \
    X(attach_global, CU_MEM_ATTACH_GLOBAL, 1)                                                                          \
    X(portable_and_mapped, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP, 3)                                    \
    X(legacy_stream, CU_STREAM_LEGACY, 1)                                                                              \
    X(per_thread_stream, CU_STREAM_PER_THREAD, 2)

// X(name after CUDA_ERROR_, value, kind after RESULT_, cause)
#define CUDA_RESULTS(X)                                                                                                \
    X(OUT_OF_MEMORY, 2, NO_MEMORY, "it is out of memory")                                                              \
    X(NOT_INITIALIZED, 3, REFUSED, "it could not be initialised, as in the child of a process that has used it")       \
    X(DEINITIALIZED, 4, SHUT_DOWN, "the driver has shut down")                                                         \
    X(STUB_LIBRARY, 34, REFUSED, "libcuda.so.1 is the toolkit's stub library; take its folder out of LD_LIBRARY_PATH") \
    X(DEVICE_UNAVAILABLE, 46, REFUSED, "the GPU is busy, or its compute mode forbids this process")                    \
    X(NO_DEVICE, 100, REFUSED, "it finds no GPU; CUDA_VISIBLE_DEVICES may hide them")                                  \
    X(NO_BINARY_FOR_GPU, 209, REFUSED, "the code is not for this GPU")                                                 \
    X(ECC_UNCORRECTABLE, 214, FAULT, "an uncorrectable error in its memory")                                           \
    X(INVALID_PTX, 218, REFUSED, "the driver could not compile the PTX")                                               \
    X(JIT_COMPILER_NOT_FOUND, 221, REFUSED, "the driver's PTX compiler, libnvidia-ptxjitcompiler, is not installed")   \
    X(UNSUPPORTED_PTX_VERSION, 222, REFUSED, "the driver is too old for this PTX; update it")                          \
    X(JIT_COMPILATION_DISABLED, 223, REFUSED, "compiling PTX is turned off; unset CUDA_DISABLE_PTX_JIT")               \
    X(CONTAINED, 226, FAULT, "an exception that the hardware contained")                                               \
    X(NOT_READY, 600, NOT_READY, "the work is not done")                                                               \
    X(ILLEGAL_ADDRESS, 700, FAULT, "a memory fault")                                                                   \
    X(LAUNCH_OUT_OF_RESOURCES, 701, REFUSED, "the block needs more registers than there are; make it smaller")         \
    X(LAUNCH_TIMEOUT, 702, FAULT, "running past the time limit of a GPU that drives a display")                        \
    X(CONTEXT_IS_DESTROYED, 709, REFUSED, "its context was destroyed, as cudaDeviceReset does")                        \
    X(ASSERT, 710, FAULT, "a failed assert of CUDA's")                                                                 \
    X(HARDWARE_STACK_ERROR, 714, FAULT, "a stack overflow")                                                            \
    X(ILLEGAL_INSTRUCTION, 715, FAULT, "an illegal instruction")                                                       \
    X(MISALIGNED_ADDRESS, 716, FAULT, "a memory fault at a misaligned address")                                        \
    X(INVALID_ADDRESS_SPACE, 717, FAULT, "a memory fault in the wrong address space")                                  \
    X(INVALID_PC, 718, FAULT, "a jump to a wrong address")                                                             \
    X(LAUNCH_FAILED, 719, FAULT, "a trap or a memory fault")                                                           \
    X(SYSTEM_NOT_READY, 802, REFUSED, "the system is not ready; its fabric manager may not be running")                \
    X(SYSTEM_DRIVER_MISMATCH, 803, REFUSED,                                                                            \
      "libcuda.so.1 and the kernel's module differ in version; reboot or reinstall")                                   \
    X(COMPAT_NOT_SUPPORTED_ON_DEVICE, 804, REFUSED, "the forward-compatible libcuda.so.1 does not support this GPU")
