// What Heddle uses of AMD's hip_runtime_api.h, as of ROCm 6, so that it builds without it. A test compares the two.
#pragma once

#include "../gpu/driver.h"

struct hip_properties {
    _Alignas(8) char before[1160];
    char gcnArchName[256]; // such as "gfx90a:sramecc+:xnack-"
    char after[56];
};

struct hip_pointer_facts {
    unsigned type;
    int device;
    void *devicePointer, *hostPointer;
    int isManaged;
    unsigned allocationFlags;
};

// X(field of struct entry_points, function): those whose types are the table's own.
#define HIP_ENTRY_POINTS(X)                                                                                            \
    X(initialise, hipInit)                                                                                             \
    X(count_devices, hipGetDeviceCount)                                                                                \
    X(find_device, hipDeviceGet)                                                                                       \
    X(device_name, hipDeviceGetName)                                                                                   \
    X(device_attribute, hipDeviceGetAttribute)                                                                         \
    X(device_memory, hipDeviceTotalMem)                                                                                \
    X(wait_for_context, hipDeviceSynchronize)                                                                          \
    X(new_stream, hipStreamCreateWithFlags)                                                                            \
    X(free_stream, hipStreamDestroy)                                                                                   \
    X(query_stream, hipStreamQuery)                                                                                    \
    X(wait_for_stream, hipStreamSynchronize)                                                                           \
    X(hold_stream, hipStreamWaitEvent)                                                                                 \
    X(new_event, hipEventCreateWithFlags)                                                                              \
    X(free_event, hipEventDestroy)                                                                                     \
    X(record_event, hipEventRecord)                                                                                    \
    X(query_event, hipEventQuery)                                                                                      \
    X(wait_for_event, hipEventSynchronize)                                                                             \
    X(milliseconds, hipEventElapsedTime)                                                                               \
    X(allocate_pinned, hipHostMalloc)                                                                                  \
    X(release_pinned, hipHostFree)                                                                                     \
    X(unload_module, hipModuleUnload)                                                                                  \
    X(find_function, hipModuleGetFunction)                                                                             \
    X(function_attribute, hipFuncGetAttribute)                                                                         \
    X(launch, hipModuleLaunchKernel)

// X(function, result, parameter...): those that adapters.c calls.
#define HIP_FUNCTIONS(X)                                                                                               \
    X(hipDriverGetVersion, driver_result, int *)                                                                       \
    X(hipGetErrorName, const char *, driver_result)                                                                    \
    X(hipGetDevicePropertiesR0600, driver_result, struct hip_properties *, int)                                        \
    X(hipGetDevice, driver_result, int *)                                                                              \
    X(hipSetDevice, driver_result, int)                                                                                \
    X(hipGetStreamDeviceId, int, struct driver_stream *)                                                               \
    X(hipMalloc, driver_result, void **, size_t)                                                                       \
    X(hipMallocManaged, driver_result, void **, size_t, unsigned)                                                      \
    X(hipFree, driver_result, void *)                                                                                  \
    X(hipPointerGetAttributes, driver_result, struct hip_pointer_facts *, const void *)                                \
    X(hipMemcpyAsync, driver_result, void *, const void *, size_t, unsigned, struct driver_stream *)                   \
    X(hipMemcpyPeerAsync, driver_result, void *, int, const void *, int, size_t, struct driver_stream *)               \
    X(hipMemsetD8Async, driver_result, void *, unsigned char, size_t, struct driver_stream *)                          \
    X(hipModuleLoadData, driver_result, struct driver_module **, const void *)

// X(field of struct driver_constants, name, value)
#define HIP_CONSTANTS(X)                                                                                               \
    X(device.concurrent_managed_access, hipDeviceAttributeConcurrentManagedAccess, 9)                                  \
    X(device.major, hipDeviceAttributeComputeCapabilityMajor, 23)                                                      \
    X(device.max_block_z, hipDeviceAttributeMaxBlockDimZ, 28)                                                          \
    X(device.max_grid_x, hipDeviceAttributeMaxGridDimX, 29)                                                            \
    X(device.max_grid_y, hipDeviceAttributeMaxGridDimY, 30)                                                            \
    X(device.max_grid_z, hipDeviceAttributeMaxGridDimZ, 31)                                                            \
    X(device.max_block_threads, hipDeviceAttributeMaxThreadsPerBlock, 56)                                              \
    X(device.minor, hipDeviceAttributeComputeCapabilityMinor, 61)                                                      \
    X(device.multiprocessors, hipDeviceAttributeMultiprocessorCount, 63)                                               \
    X(device.plain_shared_bytes, hipDeviceAttributeMaxSharedMemoryPerBlock, 74)                                        \
    X(device.opt_in_shared_bytes, hipDeviceAttributeMaxSharedMemoryPerBlock, 74)                                       \
    X(device.warp_size, hipDeviceAttributeWarpSize, 87)                                                                \
    X(function.max_block_threads, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                                         \
    X(function.local_bytes, HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3)                                                    \
    X(function.registers, HIP_FUNC_ATTRIBUTE_NUM_REGS, 4)                                                              \
    X(host_memory, hipMemoryTypeHost, 1)                                                                               \
    X(device_memory, hipMemoryTypeDevice, 2)                                                                           \
    X(non_blocking, hipStreamNonBlocking, 1)                                                                           \
    X(untimed, hipEventDisableTiming, 2)                                                                               \
    X(attach_global, hipMemAttachGlobal, 1)                                                                            \
    X(portable_and_mapped, hipHostMallocPortable | hipHostMallocMapped | hipHostMallocCoherent, 0x40000003)            \
    X(per_thread_stream, hipStreamPerThread, 2)

enum { HIP_LEGACY_STREAM = 1 }; // hipStreamLegacy, which came with ROCm 6.2

// X(own name, name, value)
#define HIP_VALUES(X)                                                                                                  \
    X(HIP_ANY_DIRECTION, hipMemcpyDefault, 4)                                                                          \
    X(HIP_INVALID_HANDLE, hipErrorInvalidHandle, 400)                                                                  \
    X(HIP_NO_BINARY, hipErrorNoBinaryForGpu, 209)

// X(name after hipError, value, kind after RESULT_, cause)
#define HIP_RESULTS(X)                                                                                                 \
    X(OutOfMemory, 2, NO_MEMORY, "it is out of memory")                                                                \
    X(NotInitialized, 3, REFUSED, "it could not be initialised")                                                       \
    X(Deinitialized, 4, SHUT_DOWN, "the driver has shut down")                                                         \
    X(InsufficientDriver, 35, REFUSED, "the kernel's amdgpu module is too old for it")                                 \
    X(NoDevice, 100, REFUSED,                                                                                          \
      "it finds no GPU; HIP_VISIBLE_DEVICES may hide them, or /dev/kfd be closed to this user")                        \
    X(InvalidImage, 200, REFUSED, "the driver does not accept the code object")                                        \
    X(NoBinaryForGpu, 209, REFUSED, "the code is not for this GPU")                                                    \
    X(ECCNotCorrectable, 214, FAULT, "an uncorrectable error in its memory")                                           \
    X(SharedObjectInitFailed, 303, REFUSED, "the driver could not load the code object")                               \
    X(InvalidHandle, 400, REFUSED, "the driver does not know that stream or event")                                    \
    X(NotReady, 600, NOT_READY, "the work is not done")                                                                \
    X(IllegalAddress, 700, FAULT, "a memory fault")                                                                    \
    X(LaunchOutOfResources, 701, REFUSED, "the block needs more registers or scratch memory than there are")           \
    X(LaunchTimeOut, 702, FAULT, "running past the driver's time limit")                                               \
    X(ContextIsDestroyed, 709, REFUSED, "the stream has been destroyed")                                               \
    X(Assert, 710, FAULT, "a failed assert of HIP's")                                                                  \
    X(LaunchFailure, 719, FAULT, "a trap or a memory fault")
