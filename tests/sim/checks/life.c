// Starting and ending, contexts, and the settings that make calls fail.
#include <signal.h>

#include "fixtures.h"

TEST(calls_need_init_and_a_context) {
    CUdeviceptr address;
    int count;
    FAILS(cuDeviceGetCount(&count), NOT_INITIALIZED);
    OK(cuInit(0));
    OK(cuDeviceGetCount(&count));
    assert_int_equal(count, 2);
    CUcontext first, second, popped;
    FAILS(cuDevicePrimaryCtxRetain(&first, 2), INVALID_DEVICE);
    OK(cuDevicePrimaryCtxRetain(&first, 0));
    FAILS(cuMemAlloc_v2(&address, 1), INVALID_CONTEXT);
    OK(cuCtxPushCurrent_v2(first));
    OK(cuCtxCreate_v2(&second, 0, 1));
    CUstream stream = new_stream(0);
    OK(cuCtxPopCurrent_v2(&popped));
    assert_ptr_equal(popped, second);
    OK(cuStreamGetCtx(stream, &popped));
    assert_ptr_equal(popped, second);
    OK(cuStreamGetCtx(NULL, &popped));
    assert_ptr_equal(popped, first);
    OK(cuCtxDestroy_v2(second));
    FAILS(cuStreamQuery(stream), INVALID_HANDLE);
    OK(cuCtxSetCurrent(NULL));
    FAILS(cuCtxPopCurrent_v2(NULL), INVALID_CONTEXT);
}

TEST(the_last_release_resets_a_primary_context) {
    use_gpu(0);
    CUdeviceptr word = device_words(1);
    OK(cuMemsetD32_v2(word, 0, 1));
    OK(cuDevicePrimaryCtxRelease_v2(0));
    FAILS(cuCtxSynchronize(), CONTEXT_IS_DESTROYED);
    FAILS(cuDevicePrimaryCtxRelease_v2(0), INVALID_CONTEXT);
    use_gpu(0);
    FAILS(cuMemFree_v2(word), INVALID_VALUE);
}

static void be_refused(void) {
    FAILS(cuInit(0), NOT_INITIALIZED);
    FAILS(cuCtxSynchronize(), NOT_INITIALIZED);
}

TEST(a_forked_child_cannot_use_the_driver) {
    use_gpu(0);
    pass_in_child(be_refused);
    OK(cuCtxSynchronize());
}

static void print_result(void) { (void)fprintf(stderr, "%u ", cuCtxSynchronize()); }

static void call_during_exit(void) {
    (void)atexit(print_result);
    use_gpu(0);
    (void)atexit(print_result);
}

TEST(calls_fail_after_the_drivers_exit_handler) { assert_string_equal(in_child(call_during_exit).errors, "0 4 "); }

TEST(there_may_be_no_device) {
    set("GPUS", "0");
    FAILS(cuInit(0), NO_DEVICE);
    const char *name;
    OK(cuGetErrorName(CUDA_ERROR_NO_DEVICE, &name));
    assert_string_equal(name, "CUDA_ERROR_NO_DEVICE");
    FAILS(cuGetErrorString(12345, &name), INVALID_VALUE);
}

TEST(the_stub_refuses_everything) {
    set("STUB", "1");
    const char *name;
    FAILS(cuInit(0), STUB_LIBRARY);
    FAILS(cuGetErrorName(CUDA_ERROR_STUB_LIBRARY, &name), STUB_LIBRARY);
}

TEST(chosen_calls_fail) {
    set("FAIL", "cuMemAlloc:2:2, cuStreamQuery:2+:999");
    use_gpu(0);
    CUdeviceptr address;
    for (int k = 1; k <= 3; k++) {
        assert_int_equal(cuMemAlloc_v2(&address, 1), k == 2 ? CUDA_ERROR_OUT_OF_MEMORY : 0);
        assert_int_equal(cuStreamQuery(NULL), k >= 2 ? CUDA_ERROR_UNKNOWN : 0);
    }
    assert_int_equal(heddle_sim_count("cuMemAlloc_v2"), 3);
    heddle_sim_fail("cuStreamQuery", 0, 0, false);
    OK(cuStreamQuery(NULL));

    heddle_sim_fail("cuCtxSynchronize", 1, CUDA_ERROR_LAUNCH_FAILED, false);
    FAILS(cuCtxSynchronize(), LAUNCH_FAILED);
    FAILS(cuMemAlloc_v2(&address, 1), LAUNCH_FAILED);
    use_gpu(1);
    OK(cuCtxSynchronize());
}

static void initialize(void) { (void)cuInit(0); }

TEST(calls_are_logged) {
    set("LOG", "stderr");
    assert_string_equal(in_child(initialize).errors, "cuInit\n");
}

TEST(a_wrong_setting_is_named) {
    const char *cases[][3] = {{"GPUS", "two", "HEDDLE_SIM_GPUS is 'two'"},
                              {"CAPABILITY", "75", "such as 8.6"},
                              {"FAIL", "cuInit", "a list such as"},
                              {"FAIL", "cuMalloc:1:2", "no function 'cuMalloc'"}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        set(cases[k][0], cases[k][1]);
        struct outcome outcome = in_child(initialize);
        assert_int_equal(outcome.status, 128 + SIGABRT);
        assert_contains(outcome.errors, cases[k][2]);
        set(cases[k][0], "");
    }
}
