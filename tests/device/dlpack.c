// Arrays as DLPack's tensors, and back.
#include <heddle/dlpack.h>

#include "device.h"
#include "handler.h"

typedef hd_array(float, 2) matrix;
typedef hd_fortran_array(float, 2) fortran_matrix;
typedef hd_strided_array(float, 2) any_matrix;

static bool is_on_gpu(void) { return device_is("cuda") || device_is("hip"); }

static void an_export_keeps_the_elements(void) {
    matrix whole = hd_array_new(matrix, "whole", HD_UNIFIED, hd_bounds(-1, 2), 6);
    DLManagedTensor *managed = hd_array_to_dlpack(hd_array_slice(any_matrix, whole, hd_span(0, 3), hd_span(1, 6, 3)));
    const DLTensor *t = &managed->dl_tensor;
    CHECK(t->data == &hd_at(whole, 0, 1) && t->byte_offset == 0 && t->ndim == 2);
    CHECK(t->shape[0] == 3 && t->shape[1] == 2 && t->strides[0] == 6 && t->strides[1] == 3);
    CHECK(t->dtype.code == kDLFloat && t->dtype.bits == 32 && t->dtype.lanes == 1);
    CHECK_EQUAL(t->device.device_type, device_is("cuda") ? kDLCUDA : device_is("hip") ? kDLROCM : kDLCPU);
    CHECK_EQUAL(hd_array_references(whole), 2);

    any_matrix back = hd_array_from_dlpack(any_matrix, "back", t);
    hd_for(i, 3) hd_at(back, i, 1) = (float)i;
    WAIT();
    CHECK_EQUAL(hd_at(whole, 2, 4), 2);
    float *elements = whole.data;
    hd_array_release(whole);
    CHECK_EQUAL(hd_space_of(elements), HD_UNIFIED);
    managed->deleter(managed);
    CHECK_EQUAL(hd_space_of(elements), HD_HOST);
}

static void an_export_names_the_owner(void) {
    hd_scoped matrix a = hd_array_new(matrix, "a", HD_DEVICE, 2, 2);
    if (!is_on_gpu() && !device_is("cpu")) {
        struct caught caught;
        catch_errors(&caught);
        // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the analyzer does not follow the count of references
        DLManagedTensor *refused = hd_array_to_dlpack(a);
        CHECK_CAUGHT(caught, __LINE__ - 1, "use HD_UNIFIED");
        CHECK(!refused);
        if (refused) refused->deleter(refused);
        hd_set_error_handler(NULL, NULL);
        return;
    }
    DLDevice owner = hd_dlpack_device();
    hd_queue *first = hd_use_queue(hd_default_queue(hd_device_find("cpu")));
    DLManagedTensor *managed = hd_array_to_dlpack(a);
    hd_use_queue(first);
    CHECK_EQUAL(managed->dl_tensor.device.device_type, owner.device_type);
    CHECK_EQUAL(managed->dl_tensor.device.device_id, owner.device_id);
    managed->deleter(managed);
}

#define CHECK_REFUSED(Type, tensor, cause)                                                                             \
    do {                                                                                                               \
        struct caught caught;                                                                                          \
        catch_errors(&caught);                                                                                         \
        Type refused = hd_array_from_dlpack(Type, "refused", tensor);                                                  \
        CHECK(!refused.data && hd_array_size(refused) == 0);                                                           \
        CHECK_CAUGHT(caught, __LINE__, cause);                                                                         \
        hd_set_error_handler(NULL, NULL);                                                                              \
    } while (0)

static void imports(void) {
    float elements[7] = {0, 1, 2, 3, 4, 5, 6};
    DLTensor t = {elements, {kDLCPU, 0}, 2, {kDLFloat, 32, 1}, (int64_t[]){2, 3}, NULL, sizeof(float)};
    matrix rows = hd_array_from_dlpack(matrix, "rows", &t);
    CHECK_EQUAL(hd_at(rows, 1, 2), 6);
    CHECK_REFUSED(fortran_matrix, &t, "hd_strided_array");

    t.strides = (int64_t[]){1, 2};
    fortran_matrix columns = hd_array_from_dlpack(fortran_matrix, "columns", &t);
    CHECK_EQUAL(hd_at(columns, 2, 2), 4);
    CHECK_REFUSED(matrix, &t, "hd_strided_array");

    // Reversed, and repeated as by broadcasting.
    t.strides = (int64_t[]){0, -2};
    t.byte_offset = 5 * sizeof(float);
    hd_scoped matrix on_device = hd_array_clone(matrix, hd_array_from_dlpack(any_matrix, "any", &t), HD_DEVICE);
    float packed[6];
    hd_copy(packed, on_device.data, 6);
    CHECK_SAME(packed, ((float[]){5, 3, 1, 5, 3, 1}), 6);

    t.device = (DLDevice){kDLCUDA, 99};
    CHECK_REFUSED(any_matrix, &t, "another device");
    t.ndim = 1;
    CHECK_REFUSED(any_matrix, &t, "another rank");
    t.dtype.code = kDLInt;
    CHECK_REFUSED(any_matrix, &t, "another type");
    CHECK_REFUSED(any_matrix, NULL, "NULL");
}

static void streams(void) {
    CHECK_EQUAL(hd_dlpack_stream(), device_is("cuda"));
    hd_queue *queue = hd_queue_new(hd_current_device()), *first = hd_use_queue(queue);
    if (is_on_gpu()) CHECK_EQUAL(hd_dlpack_stream(), hd_queue_native(queue));
    CHECK(hd_use_queue(first) == queue);
    hd_queue_free(queue);
}

int main(void) {
    an_export_keeps_the_elements();
    an_export_names_the_owner();
    imports();
    streams();
    return verdict();
}
