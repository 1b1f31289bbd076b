// Arrays as DLPack's tensors, and back.
#include <heddle/dlpack.h>

#include "device.h"
#include "handler.h"

typedef hd_array(float, 2) matrix;
typedef hd_fortran_array(float, 2) fortran_matrix;
typedef hd_strided_array(float, 2) any_matrix;

static bool is_on_gpu(void) { return device_is("cuda") || device_is("hip"); }

static DLDeviceType kind_of_device(void) { return device_is("cuda") ? kDLCUDA : device_is("hip") ? kDLROCM : kDLCPU; }

static void an_export_keeps_the_elements(void) {
    matrix whole = hd_array_new(matrix, "whole", HD_UNIFIED, hd_bounds(-1, 2), 6);
    any_matrix part = hd_array_slice(any_matrix, whole, hd_span(0, 3), hd_span(1, 6, 3));
    struct DLManagedTensorVersioned *managed = hd_array_to_dlpack(part, -1);
    DLManagedTensor *unversioned = hd_array_to_unversioned_dlpack(part, -1);
    const DLTensor *t = &managed->dl_tensor;
    CHECK(managed->version.major == 1 && !managed->flags);
    CHECK(t->data == &hd_at(whole, 0, 1) && t->byte_offset == 0 && t->ndim == 2);
    CHECK(t->shape[0] == 3 && t->shape[1] == 2 && t->strides[0] == 6 && t->strides[1] == 3);
    CHECK(t->dtype.code == kDLFloat && t->dtype.bits == 32 && t->dtype.lanes == 1);
    CHECK_EQUAL(t->device.device_type, kind_of_device());
    CHECK_EQUAL(hd_array_references(whole), 3);
    CHECK(hd_array_from_dlpack(any_matrix, "old", unversioned).data == t->data);
    unversioned->deleter(unversioned);

    any_matrix back = hd_array_from_dlpack(any_matrix, "back", managed);
    hd_for(i, 3) hd_at(back, i, 1) = (float)i;
    // A consumer on the host needs no wait of its own.
    struct DLManagedTensorVersioned *empty =
        hd_array_to_dlpack(hd_array_slice(matrix, whole, hd_span(0, 0), HD_ALL), 0);
    if (is_on_gpu()) WAIT();
    CHECK_EQUAL(hd_at(whole, 2, 4), 2);
    CHECK(!empty->dl_tensor.data && hd_array_from_dlpack(matrix, "empty", empty).extent[1] == 6);
    empty->deleter(empty);

    float *elements = whole.data;
    hd_array_release(whole);
    CHECK_EQUAL(hd_space_of(elements), HD_UNIFIED);
    managed->deleter(managed);
    CHECK_EQUAL(hd_space_of(elements), HD_HOST);
}

#define CHECK_NO_EXPORT(export, cause)                                                                                 \
    do {                                                                                                               \
        struct caught caught;                                                                                          \
        catch_errors(&caught);                                                                                         \
        __typeof__(export) refused = export;                                                                           \
        CHECK_CAUGHT(caught, __LINE__, cause);                                                                         \
        CHECK(!refused);                                                                                               \
        if (refused) refused->deleter(refused);                                                                        \
        hd_set_error_handler(NULL, NULL);                                                                              \
    } while (0)

// NOLINTBEGIN(clang-analyzer-unix.Malloc): the analyzer does not follow the count of references
static void an_export_names_the_owner(void) {
    hd_scoped matrix a = hd_array_new(matrix, "a", HD_DEVICE, 2, 2);
    if (!is_on_gpu() && !device_is("cpu")) {
        CHECK_EQUAL(hd_array_dlpack_device(a).device_type, kDLExtDev);
        CHECK_NO_EXPORT(hd_array_to_dlpack(a, 0), "use HD_UNIFIED");
        return;
    }
    DLDevice owner = {kind_of_device(), hd_device_info(hd_current_device())->index};
    hd_queue *first = hd_use_queue(hd_default_queue(hd_device_find("cpu")));
    struct DLManagedTensorVersioned *managed = hd_array_to_dlpack(a, 0);
    CHECK_EQUAL(hd_array_dlpack_device(a).device_type, owner.device_type);
    hd_use_queue(first);
    CHECK_EQUAL(managed->dl_tensor.device.device_type, owner.device_type);
    CHECK_EQUAL(managed->dl_tensor.device.device_id, owner.device_id);
    managed->deleter(managed);
    CHECK_NO_EXPORT(hd_array_to_dlpack(a, -2), "no stream of this number");
}
// NOLINTEND(clang-analyzer-unix.Malloc)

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
    CHECK(rows.data && hd_at(rows, 1, 2) == 6);
    CHECK_REFUSED(fortran_matrix, &t, "hd_strided_array");

    t.strides = (int64_t[]){1, 2};
    fortran_matrix columns = hd_array_from_dlpack(fortran_matrix, "columns", &t);
    CHECK(columns.data && hd_at(columns, 2, 2) == 4);
    CHECK_REFUSED(matrix, &t, "hd_strided_array");

    // Reversed, and repeated as by broadcasting.
    t.strides = (int64_t[]){0, -2};
    t.byte_offset = 5 * sizeof(float);
    hd_scoped matrix on_device = hd_array_clone(matrix, hd_array_from_dlpack(any_matrix, "any", &t), HD_DEVICE);
    float packed[6];
    hd_copy(packed, on_device.data, 6);
    CHECK_SAME(packed, ((float[]){5, 3, 1, 5, 3, 1}), 6);

    // Backwards, onto elements that it has yet to give.
    t.strides = (int64_t[]){-3, -1};
    hd_array_copy(hd_array_wrap(matrix, "to", elements + 1, 2, 3), hd_array_from_dlpack(any_matrix, "from", &t));
    CHECK_SAME(elements, ((float[]){0, 5, 4, 3, 2, 1, 0}), 7);

    t.byte_offset++;
    CHECK_REFUSED(any_matrix, &t, "not aligned");
    t.data = NULL;
    CHECK_REFUSED(any_matrix, &t, "no memory");
    t.device = (DLDevice){kDLCUDA, 99};
    CHECK_REFUSED(any_matrix, &t, "another device");
    t.ndim = 1;
    CHECK_REFUSED(any_matrix, &t, "another rank");
    t.dtype.code = kDLInt;
    CHECK_REFUSED(any_matrix, &t, "another type");
    CHECK_REFUSED(any_matrix, (DLManagedTensor *)NULL, "NULL");
}

static void const_means_read_only(void) {
    typedef hd_array(const float, 2) const_matrix;
    const float elements[2] = {0};
    const_matrix a = hd_array_wrap(const_matrix, "a", elements, 1, 2);
    struct DLManagedTensorVersioned *managed = hd_array_to_dlpack(a, 0);
    CHECK_EQUAL(managed->flags, DLPACK_FLAG_BITMASK_READ_ONLY);
    CHECK_REFUSED(matrix, managed, "read-only");
    managed->version.minor = 99;
    CHECK(hd_array_from_dlpack(const_matrix, "back", managed).data == elements);
    managed->version.major = 2;
    CHECK_REFUSED(const_matrix, managed, "major version");
    managed->deleter(managed);
    CHECK_NO_EXPORT(hd_array_to_unversioned_dlpack(a, 0), "cannot be read-only");
}

// The second queue stands for the consumer's stream.
static void streams(void) {
    CHECK_EQUAL(hd_dlpack_stream(), device_is("cuda"));
    if (!is_on_gpu()) return;
    hd_scoped matrix a = hd_array_new(matrix, "a", HD_DEVICE, 1, 1);
    hd_memset(a.data, 0, sizeof(float));
    WAIT();
    hd_queue *consumer = hd_queue_new(hd_current_device());
    hd_memset(a.data, 0x40, sizeof(float));
    struct DLManagedTensorVersioned *managed = hd_array_to_dlpack(a, (intptr_t)hd_queue_native(consumer));
    hd_use_queue(consumer);
    CHECK_EQUAL(hd_dlpack_stream(), hd_queue_native(consumer));
    uint32_t bits = 0;
    hd_memcpy(&bits, managed->dl_tensor.data, sizeof bits);
    CHECK_EQUAL(bits, 0x40404040);
    managed->deleter(managed);
    hd_queue_free(consumer);
}

int main(void) {
    an_export_keeps_the_elements();
    an_export_names_the_owner();
    imports();
    const_means_read_only();
    streams();
    return verdict();
}
