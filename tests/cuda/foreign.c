// Heddle beside a caller that uses the driver itself: its pointers, its streams and its current context.
#include <assert.h>
#include <pthread.h>

#include "cuda_test.h"

enum { N = 1000, BYTES = N * sizeof(int) };

static CUcontext current_context(void) {
    CUcontext context = NULL;
    CALL_DRIVER(cuCtxGetCurrent, &context);
    return context;
}

// The primary context of the current device, which a stream of Heddle's belongs to.
static CUcontext heddles_context(void) {
    CUcontext context = NULL;
    hd_queue *queue = hd_queue_new(hd_current_device());
    CALL_DRIVER(cuStreamGetCtx, hd_queue_native(queue), &context);
    hd_queue_free(queue);
    return context;
}

static void works_everywhere(int *p, hd_space space) {
    int copy[N];
    hd_device *gpu = hd_current_device();
    check_context("space %d", space);
    CHECK(hd_space_of(p) == space && hd_space_of(p + N - 1) == space);
    hd_memset(p, 0, BYTES);
    hd_for(i, 0, N, 4) p[i] = 9;
    CHECK_EQUAL(hd_count(p, N, 9), N / 4);
    hd_queue *before = hd_use_queue(hd_default_queue(hd_device_find("cpu")));
    CHECK(hd_device_of(p + 1) == gpu);
    CHECK_EQUAL(hd_count(p, N, 0), N - N / 4);
    hd_copy(copy, p, N);
    hd_use_queue(before);
    CHECK(copy[N - 4] == 9 && copy[N - 1] == 0);
}

static void foreign_pointers(void) {
    CUdeviceptr device, managed;
    void *pinned;
    CALL_DRIVER(cuMemAlloc_v2, &device, BYTES);
    CALL_DRIVER(cuMemAllocManaged, &managed, BYTES, CU_MEM_ATTACH_GLOBAL);
    CALL_DRIVER(cuMemHostAlloc, &pinned, BYTES, 0);
    works_everywhere((int *)device, HD_DEVICE);
    works_everywhere((int *)managed, HD_UNIFIED);
    works_everywhere(pinned, HD_PINNED);
    CHECK_EQUAL(hd_space_of(&device), HD_HOST);
    CALL_DRIVER(cuMemFree_v2, device);
    CHECK_EQUAL(hd_space_of((void *)device), HD_HOST);
}

// The caller's work and Heddle's alternate in one stream, and the pool sees the caller's.
static void share(hd_queue *queue, CUstream stream) {
    hd_queue *before = hd_use_queue(queue);
    int *p = hd_new(int, N), *seen = hd_malloc_pinned(BYTES);
    keep_queue_busy();
    CALL_DRIVER(cuMemsetD32Async, (CUdeviceptr)p, 20, N, stream);
    hd_for(i, N) p[i]++;
    WAIT();
    CALL_DRIVER(cuMemcpyAsync, (CUdeviceptr)seen, (CUdeviceptr)p, BYTES, stream);
    hd_free(p);
    hd_queue *other = hd_queue_new(hd_current_device());
    hd_use_queue(other);
    p = hd_new(int, N);
    hd_memset(p, 0, BYTES);
    hd_queue_free(other);
    hd_use_queue(queue);
    WAIT();
    CHECK(seen[0] == 21 && seen[N - 1] == 21);
    hd_use_queue(before);
    hd_free(seen);
    hd_free(p);
}

static void streams_both_ways(void) {
    hd_device *gpu = hd_current_device();
    CUstream own;
    CALL_DRIVER(cuStreamCreate, &own, CU_STREAM_NON_BLOCKING);
    CUstream streams[] = {own, NULL, CU_STREAM_LEGACY, CU_STREAM_PER_THREAD};
    for (long k = 0; k < LENGTH(streams); k++) {
        check_context("wrapped stream %ld", k);
        hd_queue *wrapped = hd_queue_wrap(gpu, streams[k]);
        CHECK(hd_queue_native(wrapped) == streams[k]);
        share(wrapped, streams[k]);
        hd_queue_free(wrapped);
    }
    CALL_DRIVER(cuStreamDestroy_v2, own);
    check_context("Heddle's streams");
    CHECK(hd_queue_native(hd_default_queue(gpu)) == CU_STREAM_LEGACY);
    share(hd_default_queue(gpu), NULL);
    hd_queue *made = hd_queue_new(gpu);
    share(made, hd_queue_native(made));
    hd_queue_free(made);
}

static long waits_so_far(void) { return is_simulated() ? DRIVER(heddle_sim_count)("waits") : 0; }

// As a function of a library would, that is called with a stream.
static void add_one_in(CUstream stream, int *to, const int *from, int limit) {
    hd_queue *queue = hd_queue_wrap(hd_current_device(), stream), *before = hd_use_queue(queue);
    hd_for(i, N) {
        to[i] = from[i] + 1;
        assert(to[i] < limit);
    }
    hd_use_queue(before);
    hd_queue_free(queue);
}

static void a_wrapped_stream_keeps_its_work(void) {
    int *p = hd_new(int, N), *seen = hd_malloc_pinned(BYTES);
    CUstream stream;
    CALL_DRIVER(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
    CALL_DRIVER(cuMemsetD32Async, (CUdeviceptr)p, 0, N, stream);
    for (int k = 0; k < 100; k++) add_one_in(stream, p, p, 1000);
    CALL_DRIVER(cuStreamSynchronize, stream);
    WAIT();

    long waits = waits_so_far();
    add_one_in(stream, seen, p, 1000);
    CHECK_EQUAL(waits_so_far(), waits);
    hd_free(p);
    p = hd_new(int, N);
    hd_memset(p, 0, BYTES);
    WAIT();
    CALL_DRIVER(cuStreamSynchronize, stream);
    CHECK(seen[0] == 101 && seen[N - 1] == 101);

    struct caught caught;
    catch_errors(&caught);
    add_one_in(stream, p, p, 0);
    CALL_DRIVER(cuStreamDestroy_v2, stream);
    CALL_DRIVER(cuCtxSynchronize, );
    CHECK_EQUAL(hd_wait(), HD_ERROR_KERNEL);
    CHECK_CONTAINS(caught.message, "to[i] < limit");
    hd_set_error_handler(NULL, NULL);
    hd_free(seen);
    hd_free(p);
}

static void exit_with_a_failure_left_in_a_stream(void) {
    int *p = ZEROED(int, N);
    add_one_in(NULL, p, p, 0);
    exit(0);
}

static void the_callers_context_stays_current(void) {
    CUcontext own;
    CUstream stream;
    CALL_DRIVER(cuCtxCreate_v2, &own, 0, 0);
    int *p = hd_new(int, N);
    hd_for(i, N) p[i] = 1;
    CHECK_EQUAL(hd_count(p, N, 1), N);
    hd_free(p);
    CHECK(current_context() == own);

    struct caught caught;
    catch_errors(&caught);
    CALL_DRIVER(cuStreamCreate, &stream, 0);
    CHECK(!hd_queue_wrap(hd_current_device(), stream));
    CHECK_CAUGHT(caught, __LINE__ - 1, "another GPU or context");
    hd_set_error_handler(NULL, NULL);
    CALL_DRIVER(cuCtxDestroy_v2, own);
}

// With a context current, the CUDA runtime would take its GPU for the thread's.
static void *use_second_gpu(void *unused) {
    hd_use_queue(hd_default_queue(hd_device_find("cuda:1")));
    CHECK_EQUAL(hd_eval(5), 5);
    CHECK(!current_context());
    return unused;
}

static void memory_from_before_heddle_started(void) {
    CUcontext context;
    CUdeviceptr p = 0;
    setenv("HEDDLE_DEVICE", "cpu", 1);
    CHECK_EQUAL(hd_space_of(&p), HD_HOST);
    CHECK(!dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD));
    CALL_DRIVER(cuInit, 0);
    CALL_DRIVER(cuDevicePrimaryCtxRetain, &context, 0);
    CALL_DRIVER(cuCtxSetCurrent, context);
    CALL_DRIVER(cuMemAlloc_v2, &p, BYTES);
    CALL_DRIVER(cuMemsetD32Async, p, 6, N, NULL);
    CHECK_EQUAL(hd_count((int *)p, N, 6), N);
    exit_with_verdict();
}

static void exit_after_destroying_a_wrapped_stream(void) {
    CUstream stream;
    CALL_DRIVER(cuCtxSetCurrent, heddles_context());
    CALL_DRIVER(cuStreamCreate, &stream, 0);
    hd_use_queue(hd_queue_wrap(hd_current_device(), stream));
    hd_launch(1, 1) printf("last words");
    CALL_DRIVER(cuStreamDestroy_v2, stream);
    exit_with_verdict();
}

int main(void) {
    PASS_IN_CHILD(memory_from_before_heddle_started);
    CHECK_CONTAINS(PASS_IN_CHILD(exit_after_destroying_a_wrapped_stream).output, "last words");
    FAIL_IN_CHILD(exit_with_a_failure_left_in_a_stream, "to[i] < limit");
    CALL_DRIVER(cuCtxSetCurrent, heddles_context());
    foreign_pointers();
    streams_both_ways();
    a_wrapped_stream_keeps_its_work();
    the_callers_context_stays_current();
    pthread_t thread;
    if (other_gpu()) CHECK(!pthread_create(&thread, NULL, use_second_gpu, NULL) && !pthread_join(thread, NULL));
    return verdict();
}
