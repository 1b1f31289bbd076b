// From an array without its type to one of DLPack's tensors.
#ifndef HEDDLE_IMPL_DLPACK_EXPORT_H
#define HEDDLE_IMPL_DLPACK_EXPORT_H

#include <stdlib.h>

#include "dlpack_terms.h"

// The consumer gets one of the first two members.
struct hd_impl_export {
    struct DLManagedTensorVersioned versioned;
    DLManagedTensor unversioned;
    struct hd_impl_head head;
    int64_t shape[HD_IMPL_MOST_DIMENSIONS], strides[HD_IMPL_MOST_DIMENSIONS];
};

HD_IMPL_INLINE void hd_impl_delete_export(void *context) {
    hd_impl_release(&((struct hd_impl_export *)context)->head);
    free(context);
}

HD_IMPL_INLINE void hd_impl_delete_versioned(struct DLManagedTensorVersioned *self) {
    hd_impl_delete_export(self->manager_ctx);
}

HD_IMPL_INLINE void hd_impl_delete_unversioned(DLManagedTensor *self) { hd_impl_delete_export(self->manager_ctx); }

// An empty view may point past the end of its allocation.
HD_IMPL_INLINE const void *hd_impl_allocation_of(const struct hd_impl_array *array) {
    return array->head->storage ? array->head->storage->start : array->data;
}

// Consumers differ on DLPack's names for pinned and unified memory, so the first counts as the host's, and the second
// as its GPU's.
HD_IMPL_INLINE DLDevice hd_impl_dlpack_place(const struct hd_impl_array *array) {
    hd_space space = hd_space_of(hd_impl_allocation_of(array));
    const hd_device *owner = space == HD_PINNED ? NULL : hd_device_of(hd_impl_allocation_of(array));
    DLDevice place = hd_impl_dlpack_device(owner);
    if (place.device_type == kDLCPU && space == HD_DEVICE && strcmp(hd_device_info(owner)->backend, "cpu") != 0)
        place.device_type = kDLExtDev;
    return place;
}

// Makes the consumer follow the current queue. Gives false after an error.
HD_IMPL_INLINE bool hd_impl_order_consumer(const struct hd_impl_array *array, DLDevice place, intptr_t stream) {
    const char *file = array->file;
    int line = array->line;
    if (stream == -1) return true;
    hd_event *done = hd_impl_event_record(file, line);
    if (!done) return false;
    hd_queue *consumer = NULL;
    if (place.device_type == kDLCPU) hd_impl_event_wait(done, file, line);
    else consumer = hd_impl_queue_wrap(hd_device_of(hd_impl_allocation_of(array)), (void *)stream, file, line);
    if (consumer) hd_impl_queue_after(consumer, done, file, line);
    bool is_ordered = consumer || place.device_type == kDLCPU;
    hd_impl_queue_free(consumer, file, line);
    hd_event_free(done);
    return is_ordered;
}

HD_IMPL_INLINE const char *hd_impl_export_refusal(DLDevice place, bool loses_const, intptr_t stream) {
    if (place.device_type == kDLExtDev) return "DLPack has no name for this device's memory; use HD_UNIFIED";
    if (loses_const) return "a DLPack tensor without a version cannot be read-only, and the elements are const";
    if (stream < -1 || (place.device_type == kDLROCM && (stream == 1 || stream == 2)))
        return "DLPack has no stream of this number for the array's device";
    return NULL;
}

// NULL after an error.
HD_IMPL_INLINE struct hd_impl_export *hd_impl_to_dlpack(const struct hd_impl_array *array, int type_class,
                                                        bool is_const, bool has_version, intptr_t stream) {
    DLDevice place = hd_impl_dlpack_place(array);
    const char *refusal = hd_impl_export_refusal(place, is_const && !has_version, stream);
    if (refusal) hd_impl_invalid(refusal, array->file, array->line);
    if (refusal || !hd_impl_order_consumer(array, place, stream)) return NULL;
    struct hd_impl_export *made = (struct hd_impl_export *)calloc(1, sizeof *made);
    if (!made) {
        hd_impl_out_of_memory("out of host memory", array->file, array->line);
        return NULL;
    }
    made->head.storage = array->head->storage;
    hd_impl_retain(&made->head);
    for (int d = 0; d < array->rank; d++) {
        made->shape[d] = array->extent[d];
        made->strides[d] = array->stride[d];
    }
    void *data = hd_impl_size(array) ? array->data : NULL;
    DLDataType type = hd_impl_dlpack_type(type_class, array->element_bytes);
    DLTensor tensor = {data, place, array->rank, type, made->shape, made->strides, 0};
    uint64_t flags = is_const ? DLPACK_FLAG_BITMASK_READ_ONLY : 0;
    struct DLManagedTensorVersioned versioned = {{1, 0}, made, hd_impl_delete_versioned, flags, tensor};
    DLManagedTensor unversioned = {tensor, made, hd_impl_delete_unversioned};
    made->versioned = versioned;
    made->unversioned = unversioned;
    return made;
}

#define HD_IMPL_TO_DLPACK(name, has_version, member, array, stream)                                                    \
    __extension__({                                                                                                    \
        HD_IMPL_GIVEN(name, array);                                                                                    \
        HD_IMPL_DLPACK_ELEMENTS(*name.data);                                                                           \
        struct hd_impl_export *name##_made = hd_impl_to_dlpack(                                                        \
            &name##_untyped, HD_IMPL_CLASS(*name.data), HD_IMPL_POINTS_AT_CONST(name.data), has_version, stream);      \
        name##_made ? &name##_made->member : NULL;                                                                     \
    })

#endif
