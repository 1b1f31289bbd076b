// The library that smooth.py loads. It takes a DLPack tensor, and makes an array that can be exported as one.
//
//     hdcc -O2 -shared -fPIC smooth.c capsules.c -o libsmooth.so && python3 smooth.py ./libsmooth.so
#include "capsules.h"

#include <stdio.h>

typedef hd_strided_array(const double, 2) input;
typedef hd_array(double, 2) matrix;

struct result {
    matrix means;
    hd_queue *queue; // in which they are worked out
    hd_event *done;
};

static _Thread_local char failure[512];

// By default an error would end the interpreter.
static void keep_failure(const hd_error *error, void *context) {
    (void)context;
    if (!failure[0]) snprintf(failure, sizeof failure, "%s", error->message);
}

__attribute__((constructor)) static void start(void) { hd_set_error_handler(keep_failure, NULL); }

const char *last_failure(void) { return failure; }

static input open_image(PyObject *capsule) {
    const struct DLManagedTensorVersioned *versioned = versioned_tensor_in(capsule);
    if (versioned) return hd_array_from_dlpack(input, "image", versioned);
    return hd_array_from_dlpack(input, "image", unversioned_tensor_in(capsule));
}

// The mean of each 3 x 3 window.
static matrix find_means(input image) {
    matrix means =
        hd_array_new(matrix, "means", HD_DEVICE, hd_span(1, image.extent[0] - 1), hd_span(1, image.extent[1] - 1));
    if (!image.data || !means.data) return means;
    hd_for(y, 1, hd_array_end(means, 0))
        hd_for(x, 1, hd_array_end(means, 1)) {
            double sum = 0;
            for (int dy = -1; dy <= 1; dy++)
                for (int dx = -1; dx <= 1; dx++) sum += hd_at(image, y + dy, x + dx);
            hd_at(means, y, x) = sum / 9;
        }
    return means;
}

// Afterwards the image may be freed too.
void free_result(struct result *result) {
    hd_event_wait(result->done);
    hd_event_free(result->done);
    hd_array_release(result->means);
    free(result);
}

// Does not wait for a GPU. NULL after an error.
struct result *smooth(PyObject *capsule) {
    failure[0] = '\0';
    input image = open_image(capsule);
    struct result *result = failure[0] ? NULL : malloc(sizeof *result);
    if (!result) return NULL;

    // The work goes where the memory is. NumPy's belongs to no device.
    bool is_here = hd_device_of(image.data) == hd_current_device();
    result->queue = is_here ? hd_current_queue() : hd_default_queue(hd_device_find("cpu"));
    hd_queue *first = hd_use_queue(result->queue);
    result->means = find_means(image);
    result->done = hd_event_record();
    hd_use_queue(first);
    if (!failure[0]) return result;
    free_result(result);
    return NULL;
}

// The consumer's stream is made to follow the kernel. Python's None after an error.
PyObject *export_result(const struct result *result, intptr_t stream, bool has_version) {
    failure[0] = '\0';
    hd_queue *first = hd_use_queue(result->queue);
    PyObject *capsule = has_version ? versioned_capsule(hd_array_to_dlpack(result->means, stream))
                                    : unversioned_capsule(hd_array_to_unversioned_dlpack(result->means, stream));
    hd_use_queue(first);
    return capsule;
}

DLDevice device_of(const struct result *result) { return hd_array_dlpack_device(result->means); }
intptr_t stream_in_use(void) { return hd_dlpack_stream(); }

// For the script to see that nothing was copied.
const void *address_of_image(PyObject *capsule) { return open_image(capsule).data; }
const void *address_of_result(const struct result *result) { return result->means.data; }
