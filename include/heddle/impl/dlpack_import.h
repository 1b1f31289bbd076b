// From one of DLPack's tensors to an array without its type.
#ifndef HEDDLE_IMPL_DLPACK_IMPORT_H
#define HEDDLE_IMPL_DLPACK_IMPORT_H

#include "dlpack_terms.h"

// What the three kinds of tensor have in common.
struct hd_impl_import {
    const DLTensor *tensor;
    bool is_of_other_version, is_read_only;
};

HD_IMPL_INLINE struct hd_impl_import hd_impl_open_tensor(const DLTensor *tensor) {
    struct hd_impl_import given = {tensor, false, false};
    return given;
}

HD_IMPL_INLINE struct hd_impl_import hd_impl_open_unversioned(const DLManagedTensor *managed) {
    return hd_impl_open_tensor(managed ? &managed->dl_tensor : NULL);
}

// Under another major version, the later fields may lie elsewhere.
HD_IMPL_INLINE struct hd_impl_import hd_impl_open_versioned(const struct DLManagedTensorVersioned *managed) {
    struct hd_impl_import given = {NULL, managed && managed->version.major != 1, false};
    if (!managed || given.is_of_other_version) return given;
    given.tensor = &managed->dl_tensor;
    given.is_read_only = managed->flags & DLPACK_FLAG_BITMASK_READ_ONLY;
    return given;
}

#ifdef __cplusplus
HD_IMPL_INLINE hd_impl_import hd_impl_open_tensor(const DLManagedTensor *managed) {
    return hd_impl_open_unversioned(managed);
}
HD_IMPL_INLINE hd_impl_import hd_impl_open_tensor(const DLManagedTensorVersioned *managed) {
    return hd_impl_open_versioned(managed);
}
#define HD_IMPL_OPEN_TENSOR(tensor) hd_impl_open_tensor(tensor)
#else
// A void * is refused, since it might be any of them.
#define HD_IMPL_OPEN_TENSOR(tensor)                                                                                    \
    _Generic((const __typeof__(*(tensor)) *)0,                                                                         \
        const DLTensor *: hd_impl_open_tensor,                                                                         \
        const DLManagedTensor *: hd_impl_open_unversioned,                                                             \
        const struct DLManagedTensorVersioned *: hd_impl_open_versioned)(tensor)
#endif

HD_IMPL_INLINE bool hd_impl_is_within_reach(DLDevice place) {
    DLDeviceType kind = place.device_type;
    if (kind == kDLCPU || kind == kDLCUDAHost || kind == kDLROCMHost || kind == kDLCUDAManaged) return true;
    DLDevice current = hd_impl_dlpack_device(hd_current_device());
    return kind == current.device_type && place.device_id == current.device_id;
}

HD_IMPL_INLINE const char *hd_impl_import_refusal(const struct hd_impl_array *view, int type_class, bool is_const,
                                                  struct hd_impl_import given) {
    const DLTensor *tensor = given.tensor;
    if (given.is_of_other_version) return "hd_array_from_dlpack: the tensor's major version of DLPack is not 1";
    if (!tensor) return "hd_array_from_dlpack: the tensor is NULL";
    DLDataType type = hd_impl_dlpack_type(type_class, view->element_bytes);
    if (tensor->dtype.code != type.code || tensor->dtype.bits != type.bits || tensor->dtype.lanes != 1)
        return "hd_array_from_dlpack: the tensor's elements have another type than the array's";
    if (tensor->ndim != view->rank) return "hd_array_from_dlpack: the tensor has another rank than the array";
    if (given.is_read_only && !is_const)
        return "hd_array_from_dlpack: the tensor is read-only, so the array's elements must be const";
    if (!hd_impl_is_within_reach(tensor->device))
        return "hd_array_from_dlpack: the tensor is on another device than the current one; make a queue of that "
               "current";

    bool is_empty = false;
    for (int d = 0; d < view->rank; d++) {
        if (tensor->shape[d] < 0) return "hd_array_from_dlpack: an extent of the tensor is negative";
        is_empty |= !tensor->shape[d];
    }
    if (is_empty) return NULL;
    if (!tensor->data) return "hd_array_from_dlpack: the tensor has elements but no memory";
    uint64_t alignment = (uint64_t)view->element_bytes / (type_class == HD_IMPL_COMPLEX ? 2 : 1);
    if (((uintptr_t)tensor->data + tensor->byte_offset) % alignment)
        return "hd_array_from_dlpack: the tensor's elements are not aligned; pass a copy of it";
    return NULL;
}

HD_IMPL_INLINE void hd_impl_from_dlpack(struct hd_impl_array *view, int type_class, bool is_const, const char *label,
                                        struct hd_impl_import given) {
    const char *refusal = hd_impl_import_refusal(view, type_class, is_const, given);
    if (refusal) {
        hd_impl_invalid(refusal, view->file, view->line);
        return;
    }
    const DLTensor *tensor = given.tensor;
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

#define HD_IMPL_FROM_DLPACK(name, Type, text, tensor)                                                                  \
    __extension__({                                                                                                    \
        HD_IMPL_RESULT(name, Type);                                                                                    \
        HD_IMPL_DLPACK_ELEMENTS(*name.data);                                                                           \
        hd_impl_from_dlpack(&name##_untyped, HD_IMPL_CLASS(*name.data), HD_IMPL_POINTS_AT_CONST(name.data), text,      \
                            HD_IMPL_OPEN_TENSOR(tensor));                                                              \
        HD_IMPL_GIVE(name);                                                                                            \
    })

#endif
