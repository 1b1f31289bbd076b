// Devices and element types, in DLPack's terms.
#ifndef HEDDLE_IMPL_DLPACK_TERMS_H
#define HEDDLE_IMPL_DLPACK_TERMS_H

#include <dlpack/dlpack.h>
#include <string.h>

#include "../../heddle.h"

// A header older than DLPack 1.0 lacks these. Its other types are the same in 1.0.
#ifndef DLPACK_MAJOR_VERSION
#define DLPACK_FLAG_BITMASK_READ_ONLY 1UL

typedef struct {
    uint32_t major, minor;
} DLPackVersion;

struct DLManagedTensorVersioned {
    DLPackVersion version;
    void *manager_ctx;
    void (*deleter)(struct DLManagedTensorVersioned *self);
    uint64_t flags;
    DLTensor dl_tensor;
};
#elif DLPACK_MAJOR_VERSION != 1
#error "heddle/dlpack.h needs a dlpack.h of version 0.6 to 1.x"
#endif

// kDLCPU for NULL, and for any device that DLPack does not know as a GPU.
HD_IMPL_INLINE DLDevice hd_impl_dlpack_device(const hd_device *device) {
    const hd_device_properties *info = device ? hd_device_info(device) : NULL;
    DLDevice named = {kDLCPU, 0};
    if (info && !strcmp(info->backend, "cuda")) named.device_type = kDLCUDA;
    if (info && !strcmp(info->backend, "hip")) named.device_type = kDLROCM;
    if (info && named.device_type != kDLCPU) named.device_id = info->index;
    return named;
}

HD_IMPL_INLINE DLDataType hd_impl_dlpack_type(int type_class, long bytes) {
    enum { BOOL_CODE = 6 }; // kDLBool, which DLPack 0.6 lacks
    int code = type_class == HD_IMPL_BOOL       ? (int)BOOL_CODE
               : type_class == HD_IMPL_SIGNED   ? (int)kDLInt
               : type_class == HD_IMPL_UNSIGNED ? (int)kDLUInt
               : type_class == HD_IMPL_REAL     ? (int)kDLFloat
                                                : (int)kDLComplex;
    DLDataType type = {(uint8_t)code, (uint8_t)(8 * bytes), 1};
    return type;
}

#define HD_IMPL_DLPACK_ELEMENTS(x)                                                                                     \
    HD_IMPL_REQUIRE(HD_IMPL_CLASS(x) != HD_IMPL_OTHER && HD_IMPL_CLASS(x) != HD_IMPL_POINTER &&                        \
                        sizeof(x) <= (HD_IMPL_CLASS(x) == HD_IMPL_COMPLEX ? 16 : 8),                                   \
                    "DLPack takes bool, integers of up to 64 bits, float, double and their complex types")

#define HD_IMPL_POINTS_AT_CONST(p) HD_IMPL_SAME_TYPE(p, (const __typeof__(*(p)) *)0)

#endif
