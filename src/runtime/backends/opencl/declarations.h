// What Heddle uses of Khronos's CL/cl.h and CL/cl_ext.h, so that it builds without them. A test compares the two.
#pragma once

#include <stddef.h>
#include <stdint.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the tags make the types those of the headers
typedef struct _cl_platform_id *cl_platform_id;
typedef struct _cl_device_id *cl_device_id;
typedef struct _cl_context *cl_context;
typedef struct _cl_command_queue *cl_command_queue;
typedef struct _cl_event *cl_event;
typedef struct _cl_program *cl_program;
typedef struct _cl_kernel *cl_kernel;
// NOLINTEND(bugprone-reserved-identifier)

// The last parameters of a query, and of a call that queues work.
#define OPENCL_QUERY uint32_t, size_t, void *, size_t *
#define OPENCL_ORDER uint32_t, const cl_event *, cl_event *

// X(function, result, parameters...). The loader has these from OpenCL 2.2 on.
#define OPENCL_FUNCTIONS(X)                                                                                            \
    X(clGetPlatformIDs, int32_t, uint32_t, cl_platform_id *, uint32_t *)                                               \
    X(clGetPlatformInfo, int32_t, cl_platform_id, OPENCL_QUERY)                                                        \
    X(clGetExtensionFunctionAddressForPlatform, void *, cl_platform_id, const char *)                                  \
    X(clGetDeviceIDs, int32_t, cl_platform_id, uint64_t, uint32_t, cl_device_id *, uint32_t *)                         \
    X(clGetDeviceInfo, int32_t, cl_device_id, OPENCL_QUERY)                                                            \
    X(clCreateContext, cl_context, const intptr_t *, uint32_t, const cl_device_id *,                                   \
      void (*)(const char *, const void *, size_t, void *), void *, int32_t *)                                         \
    X(clCreateCommandQueueWithProperties, cl_command_queue, cl_context, cl_device_id, const uint64_t *, int32_t *)     \
    X(clGetCommandQueueInfo, int32_t, cl_command_queue, OPENCL_QUERY)                                                  \
    X(clRetainCommandQueue, int32_t, cl_command_queue)                                                                 \
    X(clReleaseCommandQueue, int32_t, cl_command_queue)                                                                \
    X(clFlush, int32_t, cl_command_queue)                                                                              \
    X(clFinish, int32_t, cl_command_queue)                                                                             \
    X(clEnqueueMarkerWithWaitList, int32_t, cl_command_queue, OPENCL_ORDER)                                            \
    X(clEnqueueBarrierWithWaitList, int32_t, cl_command_queue, OPENCL_ORDER)                                           \
    X(clWaitForEvents, int32_t, uint32_t, const cl_event *)                                                            \
    X(clGetEventInfo, int32_t, cl_event, OPENCL_QUERY)                                                                 \
    X(clGetEventProfilingInfo, int32_t, cl_event, OPENCL_QUERY)                                                        \
    X(clCreateUserEvent, cl_event, cl_context, int32_t *)                                                              \
    X(clSetUserEventStatus, int32_t, cl_event, int32_t)                                                                \
    X(clSetEventCallback, int32_t, cl_event, int32_t, void (*)(cl_event, int32_t, void *), void *)                     \
    X(clReleaseEvent, int32_t, cl_event)                                                                               \
    X(clSVMAlloc, void *, cl_context, uint64_t, size_t, uint32_t)                                                      \
    X(clSVMFree, void, cl_context, void *)                                                                             \
    X(clEnqueueSVMMemcpy, int32_t, cl_command_queue, uint32_t, void *, const void *, size_t, OPENCL_ORDER)             \
    X(clEnqueueSVMMemFill, int32_t, cl_command_queue, void *, const void *, size_t, size_t, OPENCL_ORDER)              \
    X(clCreateProgramWithIL, cl_program, cl_context, const void *, size_t, int32_t *)                                  \
    X(clSetProgramSpecializationConstant, int32_t, cl_program, uint32_t, size_t, const void *)                         \
    X(clBuildProgram, int32_t, cl_program, uint32_t, const cl_device_id *, const char *, void (*)(cl_program, void *), \
      void *)                                                                                                          \
    X(clGetProgramBuildInfo, int32_t, cl_program, cl_device_id, OPENCL_QUERY)                                          \
    X(clReleaseProgram, int32_t, cl_program)                                                                           \
    X(clCreateKernel, cl_kernel, cl_program, const char *, int32_t *)                                                  \
    X(clReleaseKernel, int32_t, cl_kernel)                                                                             \
    X(clSetKernelArg, int32_t, cl_kernel, uint32_t, size_t, const void *)                                              \
    X(clSetKernelArgSVMPointer, int32_t, cl_kernel, uint32_t, const void *)                                            \
    X(clSetKernelExecInfo, int32_t, cl_kernel, uint32_t, size_t, const void *)                                         \
    X(clEnqueueNDRangeKernel, int32_t, cl_command_queue, cl_kernel, uint32_t, const size_t *, const size_t *,          \
      const size_t *, OPENCL_ORDER)

// The same for cl_intel_unified_shared_memory, which each platform has for itself.
#define OPENCL_USM_FUNCTIONS(X)                                                                                        \
    X(clHostMemAllocINTEL, void *, cl_context, const uint64_t *, size_t, uint32_t, int32_t *)                          \
    X(clDeviceMemAllocINTEL, void *, cl_context, cl_device_id, const uint64_t *, size_t, uint32_t, int32_t *)          \
    X(clSharedMemAllocINTEL, void *, cl_context, cl_device_id, const uint64_t *, size_t, uint32_t, int32_t *)          \
    X(clMemBlockingFreeINTEL, int32_t, cl_context, void *)                                                             \
    X(clGetMemAllocInfoINTEL, int32_t, cl_context, const void *, OPENCL_QUERY)                                         \
    X(clSetKernelArgMemPointerINTEL, int32_t, cl_kernel, uint32_t, const void *)                                       \
    X(clEnqueueMemFillINTEL, int32_t, cl_command_queue, void *, const void *, size_t, size_t, OPENCL_ORDER)            \
    X(clEnqueueMemcpyINTEL, int32_t, cl_command_queue, uint32_t, void *, const void *, size_t, OPENCL_ORDER)

// X(name without CL_, value). Here each is known as OPENCL_name.
#define OPENCL_CONSTANTS(X)                                                                                            \
    X(COMPLETE, 0)                                                                                                     \
    X(PLATFORM_NAME, 0x0902)                                                                                           \
    X(DEVICE_TYPE_CPU, 1 << 1)                                                                                         \
    X(DEVICE_TYPE_GPU, 1 << 2)                                                                                         \
    X(DEVICE_TYPE_ACCELERATOR, 1 << 3)                                                                                 \
    X(DEVICE_TYPE, 0x1000)                                                                                             \
    X(DEVICE_MAX_COMPUTE_UNITS, 0x1002)                                                                                \
    X(DEVICE_MAX_WORK_GROUP_SIZE, 0x1004)                                                                              \
    X(DEVICE_MAX_WORK_ITEM_SIZES, 0x1005)                                                                              \
    X(DEVICE_MAX_MEM_ALLOC_SIZE, 0x1010)                                                                               \
    X(DEVICE_SINGLE_FP_CONFIG, 0x101B)                                                                                 \
    X(DEVICE_GLOBAL_MEM_SIZE, 0x101F)                                                                                  \
    X(DEVICE_LOCAL_MEM_SIZE, 0x1023)                                                                                   \
    X(DEVICE_NAME, 0x102B)                                                                                             \
    X(DRIVER_VERSION, 0x102D)                                                                                          \
    X(DEVICE_EXTENSIONS, 0x1030)                                                                                       \
    X(DEVICE_SVM_CAPABILITIES, 0x1053)                                                                                 \
    X(DEVICE_IL_VERSION, 0x105B)                                                                                       \
    X(DEVICE_ATOMIC_MEMORY_CAPABILITIES, 0x1063)                                                                       \
    X(DEVICE_ATOMIC_FENCE_CAPABILITIES, 0x1064)                                                                        \
    X(DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, 0x1069)                                                                    \
    X(DEVICE_SUB_GROUP_SIZES_INTEL, 0x4108)                                                                            \
    X(DEVICE_HOST_MEM_CAPABILITIES_INTEL, 0x4190)                                                                      \
    X(DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, 0x4192)                                                      \
    X(DEVICE_ATOMIC_ORDER_ACQ_REL, 1 << 1)                                                                             \
    X(DEVICE_ATOMIC_SCOPE_DEVICE, 1 << 5)                                                                              \
    X(DEVICE_SVM_COARSE_GRAIN_BUFFER, 1 << 0)                                                                          \
    X(DEVICE_SVM_FINE_GRAIN_BUFFER, 1 << 1)                                                                            \
    X(DEVICE_SVM_ATOMICS, 1 << 3)                                                                                      \
    X(UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL, 1 << 1)                                                               \
    X(UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL, 1 << 2)                                                           \
    X(FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, 1 << 7)                                                                        \
    X(CONTEXT_PLATFORM, 0x1084)                                                                                        \
    X(QUEUE_CONTEXT, 0x1090)                                                                                           \
    X(QUEUE_DEVICE, 0x1091)                                                                                            \
    X(QUEUE_PROPERTIES, 0x1093)                                                                                        \
    X(QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 1 << 0)                                                                     \
    X(QUEUE_PROFILING_ENABLE, 1 << 1)                                                                                  \
    X(PROGRAM_BUILD_LOG, 0x1183)                                                                                       \
    X(EVENT_COMMAND_EXECUTION_STATUS, 0x11D3)                                                                          \
    X(PROFILING_COMMAND_END, 0x1283)                                                                                   \
    X(MEM_READ_WRITE, 1 << 0)                                                                                          \
    X(MEM_SVM_FINE_GRAIN_BUFFER, 1 << 10)                                                                              \
    X(MEM_SVM_ATOMICS, 1 << 11)                                                                                        \
    X(MEM_TYPE_HOST_INTEL, 0x4197)                                                                                     \
    X(MEM_TYPE_DEVICE_INTEL, 0x4198)                                                                                   \
    X(MEM_ALLOC_TYPE_INTEL, 0x419A)                                                                                    \
    X(MEM_ALLOC_BASE_PTR_INTEL, 0x419B)                                                                                \
    X(MEM_ALLOC_DEVICE_INTEL, 0x419D)                                                                                  \
    X(KERNEL_EXEC_INFO_SVM_PTRS, 0x11B6)                                                                               \
    X(KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL, 0x4200)                                                             \
    X(KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL, 0x4201)                                                           \
    X(KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL, 0x4202)

// Intel's driver for GPUs has these in a header of its own, as CL_MEM_FLAGS_INTEL and
// CL_MEM_ALLOW_UNRESTRICTED_SIZE_INTEL. Its guide "Allocations greater than 4GB" describes them.
enum { INTEL_MEM_FLAGS = 0x10001, INTEL_MEM_ALLOW_UNRESTRICTED_SIZE = 1 << 23 };

// X(name without CL_, value, enum result_kind, cause)
#define OPENCL_RESULTS(X)                                                                                              \
    X(DEVICE_NOT_AVAILABLE, -2, REFUSED, "the device is not available")                                                \
    X(COMPILER_NOT_AVAILABLE, -3, NO_CODE, "the driver has no compiler")                                               \
    X(MEM_OBJECT_ALLOCATION_FAILURE, -4, NO_MEMORY, "the device is out of memory")                                     \
    X(OUT_OF_RESOURCES, -5, REFUSED, "the device lacks the resources, or a kernel made a wrong access")                \
    X(OUT_OF_HOST_MEMORY, -6, NO_MEMORY, "the driver is out of host memory")                                           \
    X(BUILD_PROGRAM_FAILURE, -11, NO_CODE, "the driver could not compile it")                                          \
    X(EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, -14, REFUSED, "earlier work failed")                                  \
    X(INVALID_COMMAND_QUEUE, -36, REFUSED, "the command queue is not valid")                                           \
    X(INVALID_WORK_GROUP_SIZE, -54, REFUSED, "the block is too large for this kernel on this device")

#define OPENCL_FIELD(function, result, ...) result (*function)(__VA_ARGS__);
#define OPENCL_ENUMERATOR(name, value) OPENCL_##name = (value),
#define OPENCL_RESULT_ENUMERATOR(name, value, kind, cause) OPENCL_##name = (value),

struct opencl_functions {
    OPENCL_FUNCTIONS(OPENCL_FIELD)
};

struct opencl_usm_functions {
    OPENCL_USM_FUNCTIONS(OPENCL_FIELD)
};

enum { OPENCL_CONSTANTS(OPENCL_ENUMERATOR) OPENCL_RESULTS(OPENCL_RESULT_ENUMERATOR) };
