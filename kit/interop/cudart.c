// Heddle and the CUDA runtime share pointers and streams, both ways.
#include "foreign.h"

enum { N = 100003, ONES = 0x01010101 };
static const size_t bytes = N * sizeof(int);

static void add_index(int *values) {
    hd_for(i, N) values[i] += (int)i;
}

static void check_indices_from(const int *values, int first) {
    long wrong = 0;
    for (long i = 0; i < N; i++) wrong += values[i] != first + i;
    CHECK_EQUAL(wrong, 0);
}

static void heddle_uses(int *values, hd_space space) {
    static int copy[N];
    check_context("foreign memory of space %d", space);
    CHECK_EQUAL(hd_space_of(values), space);
    CHECK_EQUAL(hd_space_of((char *)values + bytes - 1), space);
    hd_memset(values, 1, bytes);
    add_index(values);
    CHECK_EQUAL(hd_count(values, N, ONES + 7), 1);
    CHECK_EQUAL(hd_count(values + 8, N - 8, ONES + 7), 0);
    CHECK_EQUAL(hd_eval(values[N - 1]), ONES + N - 1);
    hd_copy(copy, values, N);
    check_indices_from(copy, ONES);

    for (int i = 0; i < N; i++) copy[i] = i % 3;
    hd_copy(values, copy, N);
    long sum = 0;
    hd_reduce(+, sum) hd_for(i, N) sum += values[i];
    CHECK_EQUAL(sum, N - 1);
    if (space != HD_DEVICE) CHECK_SAME(values, copy, N);
}

static void heddle_uses_foreign_memory(void) {
    void *memory = NULL;
    CUDA(cudaMalloc(&memory, bytes));
    heddle_uses(memory, HD_DEVICE);
    CUDA(cudaFree(memory));
    CUDA(cudaMallocAsync(&memory, bytes, NULL));
    heddle_uses(memory, HD_DEVICE);
    CUDA(cudaFreeAsync(memory, NULL));
    CUDA(cudaMallocManaged(&memory, bytes, cudaMemAttachGlobal));
    heddle_uses(memory, HD_UNIFIED);
    CUDA(cudaFree(memory));
    CUDA(cudaMallocHost(&memory, bytes));
    heddle_uses(memory, HD_PINNED);
    CUDA(cudaFreeHost(memory));
    CHECK_EQUAL(hd_space_of(&memory), HD_HOST);
}

static void cudart_uses(int *values, enum cudaMemoryType type) {
    static int copy[N];
    check_context("Heddle's memory of type %d", type);
    struct cudaPointerAttributes attributes = {0};
    CUDA(cudaPointerGetAttributes(&attributes, values + N - 1));
    CHECK_EQUAL(attributes.type, type);
    for (int i = 0; i < N; i++) copy[i] = 5;
    CUDA(cudaMemcpy(values, copy, bytes, cudaMemcpyDefault));
    add_index(values);
    WAIT();
    CUDA(cudaMemcpy(copy, values, bytes, cudaMemcpyDefault));
    check_indices_from(copy, 5);
    hd_free(values);
}

// The runtime's work in `stream` and Heddle's in the current queue take turns, and only the end is waited for.
static void take_turns(const char *context, cudaStream_t stream) {
    check_context("%s", context);
    int *values = hd_new(int, N), *result = hd_malloc_pinned(bytes);
    for (int repeat = 0; repeat < REPEATS * 2; repeat++) {
        hd_memset(values, 0, bytes);
        hd_memset(result, 0, bytes);
        WAIT();
        delay(stream);
        CUDA(cudaMemsetAsync(values, 1, bytes, stream));
        add_index(values);
        CUDA(cudaMemcpyAsync(result, values, bytes, cudaMemcpyDeviceToHost, stream));
        if (repeat % 2) WAIT();
        else CUDA(cudaStreamSynchronize(stream));
        check_indices_from(result, ONES);
    }
    delay(stream);
    CUDA(cudaMemsetAsync(values, 1, bytes, stream));
    CHECK_EQUAL(hd_count(values, N, ONES), N);
    hd_free(values);
    hd_free(result);
}

static void queues_are_streams(void) {
    hd_device *device = hd_current_device();
    take_turns("the legacy default stream", NULL);
    take_turns("the default queue's stream", hd_queue_native(hd_default_queue(device)));

    hd_queue *queue = hd_queue_new(device), *first = hd_use_queue(queue);
    CHECK(hd_queue_native(queue) != hd_queue_native(first));
    take_turns("a new queue's stream", hd_queue_native(queue));
    hd_use_queue(first);
    hd_queue_free(queue);

    cudaStream_t stream = NULL;
    CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    queue = hd_queue_wrap(device, stream);
    CHECK(hd_queue_native(queue) == stream);
    hd_use_queue(queue);
    take_turns("a wrapped stream", stream);
    hd_use_queue(first);
    hd_queue_free(queue);
    // The stream is still the caller's.
    CUDA(cudaStreamSynchronize(stream));
    CUDA(cudaStreamDestroy(stream));
}

int main(void) {
    start_cudart();
    heddle_uses_foreign_memory();
    cudart_uses(hd_new(int, N), cudaMemoryTypeDevice);
    cudart_uses(hd_new_unified(int, N), cudaMemoryTypeManaged);
    cudart_uses(hd_malloc_pinned(bytes), cudaMemoryTypeHost);
    queues_are_streams();
    return verdict();
}
