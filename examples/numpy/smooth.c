// The library that smooth.py loads. It takes a DLPack tensor and gives one.
//
//     hdcc -O2 -shared -fPIC smooth.c -o libsmooth.so && python3 smooth.py ./libsmooth.so
#include <heddle/dlpack.h>
#include <stdio.h>

typedef hd_strided_array(const double, 2) input;
typedef hd_array(double, 2) matrix;

static _Thread_local char failure[512];

// By default an error would end the interpreter.
static void keep_failure(const hd_error *error, void *context) {
    (void)context;
    if (!failure[0]) snprintf(failure, sizeof failure, "%s", error->message);
}

__attribute__((constructor)) static void start(void) { hd_set_error_handler(keep_failure, NULL); }

const char *last_failure(void) { return failure; }
intptr_t stream_in_use(void) { return hd_dlpack_stream(); }
DLDevice device_of(const DLManagedTensor *tensor) { return tensor->dl_tensor.device; }
void discard(DLManagedTensor *tensor) { tensor->deleter(tensor); }

// The mean of each 3 x 3 window, in the kind of memory that the image is in. NULL after an error.
DLManagedTensor *smooth(const DLManagedTensor *tensor) {
    failure[0] = '\0';
    input image = hd_array_from_dlpack(input, "image", &tensor->dl_tensor);
    if (!image.data) {
        keep_failure(&(hd_error){.message = "the image has no memory"}, NULL);
        return NULL;
    }

    // The work goes where the memory is: NumPy's is the CPU's, and a GPU's tensor is the current device's.
    bool is_on_host = tensor->dl_tensor.device.device_type == kDLCPU;
    hd_queue *first = is_on_host ? hd_use_queue(hd_default_queue(hd_device_find("cpu"))) : NULL;
    hd_scoped matrix means =
        hd_array_new(matrix, "means", HD_DEVICE, hd_span(1, image.extent[0] - 1), hd_span(1, image.extent[1] - 1));
    hd_for(y, 1, hd_array_end(means, 0))
        hd_for(x, 1, hd_array_end(means, 1)) {
            double sum = 0;
            for (int dy = -1; dy <= 1; dy++)
                for (int dx = -1; dx <= 1; dx++) sum += hd_at(image, y + dy, x + dx);
            hd_at(means, y, x) = sum / 9;
        }
    hd_wait(); // now the producer may free the image, and any stream may read the means
    if (first) hd_use_queue(first);
    return failure[0] ? NULL : hd_array_to_dlpack(means);
}

// Where Heddle finds the first element, for the script to see that nothing was copied.
const void *address_of(const DLManagedTensor *tensor) {
    return hd_array_from_dlpack(input, "image", &tensor->dl_tensor).data;
}
