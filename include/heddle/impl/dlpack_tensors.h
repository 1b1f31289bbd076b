// Between arrays without their types and DLPack's tensors.
#ifndef HEDDLE_IMPL_DLPACK_TENSORS_H
#define HEDDLE_IMPL_DLPACK_TENSORS_H

#include <dlpack/dlpack.h>
#include <stdlib.h>
#include <string.h>

#include "../../heddle.h"

HD_IMPL_INLINE DLDevice hd_impl_dlpack_device(const hd_device *device) {
    const hd_device_properties *info = device ? hd_device_info(device) : NULL;
    DLDevice named = {kDLCPU, 0};
    if (info && !strcmp(info->backend, "cuda")) named.device_type = kDLCUDA;
    if (info && !strcmp(info->backend, "hip")) named.device_type = kDLROCM;
    if (info && named.device_type != kDLCPU) named.device_id = info->index;
    return named;
}

// Consumers differ on DLPack's names for pinned and unified memory, so the first counts as the host's, and the second
// as its GPU's. Gives false for memory that only a device without a name in DLPack can reach.
HD_IMPL_INLINE bool hd_impl_dlpack_place(const struct hd_impl_array *array, DLDevice *place) {
    const struct hd_impl_storage *storage = array->head->storage;
    const void *start = storage ? storage->start : array->data;
    hd_space space = hd_space_of(start);
    *place = hd_impl_dlpack_device(NULL);
    if (space == HD_HOST || space == HD_PINNED) return true;
    const hd_device *owner = hd_current_device();
#ifndef HEDDLE_SERIAL
    // HD_IMPL_EACH_PIECE without its initialiser, of which C++ compilers warn.
    struct hd_impl_work work;
    struct hd_impl_range first_byte = {start, 1, HD_IMPL_READS};
    memset(&work, 0, sizeof work);
    work.name = "hd_array_to_dlpack", work.file = array->file, work.line = array->line;
    work.n = 1, work.ranges[0] = first_byte;
    while (hd_impl_next_piece(&work)) owner = hd_current_device();
#endif
    *place = hd_impl_dlpack_device(owner);
    return place->device_type != kDLCPU || space == HD_UNIFIED || !strcmp(hd_device_info(owner)->backend, "cpu");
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

struct hd_impl_export {
    DLManagedTensor managed;
    struct hd_impl_head head;
    int64_t shape[HD_IMPL_MOST_DIMENSIONS], strides[HD_IMPL_MOST_DIMENSIONS];
};

HD_IMPL_INLINE void hd_impl_delete_export(DLManagedTensor *managed) {
    hd_impl_release(&((struct hd_impl_export *)managed)->head);
    free(managed);
}

HD_IMPL_INLINE DLManagedTensor *hd_impl_to_dlpack(const struct hd_impl_array *array, int type_class) {
    DLDevice place;
    bool has_name = hd_impl_dlpack_place(array, &place);
    struct hd_impl_export *made = has_name ? (struct hd_impl_export *)calloc(1, sizeof *made) : NULL;
    if (!made) {
        hd_impl_invalid(has_name ? "hd_array_to_dlpack: out of host memory"
                                 : "hd_array_to_dlpack: DLPack has no name for this device's memory; use HD_UNIFIED",
                        array->file, array->line);
        return NULL;
    }
    made->head.storage = array->head->storage;
    hd_impl_retain(&made->head);
    for (int d = 0; d < array->rank; d++) {
        made->shape[d] = array->extent[d];
        made->strides[d] = array->stride[d];
    }
    DLDataType type = hd_impl_dlpack_type(type_class, array->element_bytes);
    DLTensor tensor = {array->data, place, array->rank, type, made->shape, made->strides, 0};
    made->managed.dl_tensor = tensor;
    made->managed.deleter = hd_impl_delete_export;
    return &made->managed;
}

HD_IMPL_INLINE const char *hd_impl_dlpack_mismatch(const struct hd_impl_array *view, int type_class,
                                                   const DLTensor *tensor) {
    if (!tensor) return "hd_array_from_dlpack: the tensor is NULL";
    DLDataType type = hd_impl_dlpack_type(type_class, view->element_bytes);
    if (tensor->dtype.code != type.code || tensor->dtype.bits != type.bits || tensor->dtype.lanes != 1)
        return "hd_array_from_dlpack: the tensor's elements have another type than the array's";
    if (tensor->ndim != view->rank) return "hd_array_from_dlpack: the tensor has another rank than the array";
    for (int d = 0; d < view->rank; d++)
        if (tensor->shape[d] < 0) return "hd_array_from_dlpack: an extent of the tensor is negative";
    DLDeviceType kind = tensor->device.device_type;
    if (kind == kDLCPU || kind == kDLCUDAHost || kind == kDLROCMHost || kind == kDLCUDAManaged) return NULL;
    DLDevice current = hd_impl_dlpack_device(hd_current_device());
    if (kind == current.device_type && tensor->device.device_id == current.device_id) return NULL;
    return "hd_array_from_dlpack: the tensor is on another device than the current one; make a queue of that current";
}

HD_IMPL_INLINE void hd_impl_from_dlpack(struct hd_impl_array *view, int type_class, const char *label,
                                        const DLTensor *tensor) {
    const char *cause = hd_impl_dlpack_mismatch(view, type_class, tensor);
    if (cause) {
        hd_impl_invalid(cause, view->file, view->line);
        return;
    }
    long size = 1; // without strides, a tensor is contiguous in C order
    for (int d = view->rank - 1; d >= 0; size *= tensor->shape[d--]) {
        view->lower[d] = view->order == HD_IMPL_FORTRAN_ORDER;
        view->extent[d] = tensor->shape[d];
        view->stride[d] = tensor->strides ? tensor->strides[d] : size;
    }
    view->head->label = hd_impl_keep_label(label);
    view->data = tensor->data ? (char *)tensor->data + tensor->byte_offset : NULL;
    struct hd_impl_array whole = *view;
    struct hd_impl_slicing all = {view, &whole, view->rank, true, 0};
    hd_impl_end_slice(&all);
}

#define HD_IMPL_DLPACK_ELEMENTS(x)                                                                                     \
    HD_IMPL_REQUIRE(HD_IMPL_CLASS(x) != HD_IMPL_OTHER && HD_IMPL_CLASS(x) != HD_IMPL_POINTER &&                        \
                        sizeof(x) <= (HD_IMPL_CLASS(x) == HD_IMPL_COMPLEX ? 16 : 8),                                   \
                    "DLPack takes bool, integers of up to 64 bits, float, double and their complex types")

#define HD_IMPL_TO_DLPACK(name, array)                                                                                 \
    __extension__({                                                                                                    \
        HD_IMPL_GIVEN(name, array);                                                                                    \
        HD_IMPL_DLPACK_ELEMENTS(*name.data);                                                                           \
        hd_impl_to_dlpack(&name##_untyped, HD_IMPL_CLASS(*name.data));                                                 \
    })

#define HD_IMPL_FROM_DLPACK(name, Type, text, tensor)                                                                  \
    __extension__({                                                                                                    \
        HD_IMPL_RESULT(name, Type);                                                                                    \
        HD_IMPL_DLPACK_ELEMENTS(*name.data);                                                                           \
        hd_impl_from_dlpack(&name##_untyped, HD_IMPL_CLASS(*name.data), text, tensor);                                 \
        HD_IMPL_GIVE(name);                                                                                            \
    })

#endif
