// Each way in which a driver can refuse gives its cause.
#include "../../src/abi/gpu.h"
#include "cuda_test.h"

static void run_kernel(void) {
    long total = 0;
    hd_reduce(+, total) hd_launch(2, 1024) total++;
    printf("%ld on %s", total, hd_device_info(hd_current_device())->backend);
}

static void check_refusal(const char *setting, const char *value, const char *words) {
    setenv(setting, value, 1);
    FAIL_IN_CHILD(run_kernel, words);
    unsetenv(setting);
}

// Only a named device is an error.
static void check_no_device(const char *setting, const char *value, const char *words) {
    check_refusal(setting, value, words);
    setenv(setting, value, 1);
    unsetenv("HEDDLE_DEVICE");
    CHECK_CONTAINS(PASS_IN_CHILD(run_kernel).output, "2048 on cpu");
    setenv("HEDDLE_DEVICE", "cuda", 1);
    unsetenv(setting);
}

// hdcc writes neither wrong PTX nor a kernel without a bound on its registers.
static void launch_by_hand(const char *ptx) {
    uint64_t state[HD_KERNEL_STATE_WORDS] = {0};
    struct hd_gpu_code code = {.module = ptx, .entries[HD_GPU_WHOLE].name = "kernel"};
    struct hd_image image = {"cuda", &code};
    struct hd_kernel kernel = {.version = HD_DESCRIPTOR_VERSION,
                               .kind = HD_KERNEL_LAUNCH,
                               .file = "app.c",
                               .line = 7,
                               .image_count = 1,
                               .images = &image,
                               .state = state};
    hd_impl_launch(&kernel, &(struct hd_grid){{1, 1, 1}, {512, 1, 1}, 0}, NULL, NULL);
}

#define PTX(body) ".version 6.0\n.target sm_70\n.address_size 64\n.visible .entry kernel(.param .u64 call) {" body "}\n"

static void use_too_many_registers(void) { launch_by_hand(PTX("ret;")); }
static void load_wrong_ptx(void) { launch_by_hand(PTX("frobnicate;")); }

static void run_out_of_memory(void) {
    enum { MIB = 1 << 20 };
    setenv("HEDDLE_SIM_MEMORY_MIB", "16", 1);
    CHECK(!hd_malloc(17 * MIB) && !hd_malloc_unified(1L << 50) && !hd_malloc_pinned(1L << 50));
    // Each needs the memory of the one before, which queued work still uses.
    for (int round = 0; round < 4; round++) {
        char *p = hd_malloc((10L + round) * MIB);
        CHECK(p != NULL);
        hd_memset(p, 0, MIB);
        hd_free(p);
    }
    // A host that runs ahead of the GPU leaves memory for others.
    size_t available, total_bytes;
    for (int round = 0; round < 40; round++) {
        char *p = hd_malloc(MIB);
        hd_memset(p, 0, 1);
        hd_free(p);
        CALL_DRIVER(cuMemGetInfo_v2, &available, &total_bytes);
        CHECK(available > total_bytes / 2);
    }
    WAIT();

    struct caught caught;
    catch_errors(&caught);
    long total = 5;
    hd_reduce(+, total) hd_launch(4 * MIB, 32) total++;
    CHECK_CAUGHT(caught, __LINE__ - 1, "is out of memory: this work needs");
    CHECK(total == 5 && caught.status == HD_ERROR_OUT_OF_MEMORY);
    run_kernel();
    exit_with_verdict();
}

static const char *failing_call;
static long failing_turn;

// Wherever a call fails, the work is right or is an error, and the same work then succeeds.
static void fail_once(void) {
    struct caught caught;
    catch_errors(&caught);
    DRIVER(heddle_sim_fail)(failing_call, failing_turn, CUDA_ERROR_OUT_OF_MEMORY, false);
    for (int round = 0; round < 2; round++) {
        long total = 0;
        hd_reduce(+, total) hd_for(i, 200) total += i ? i : (printf("."), 0);
        CHECK_EQUAL(total, hd_wait() == HD_OK ? 19900 : 0);
        CHECK(!round || total);
        DRIVER(heddle_sim_fail)(failing_call, 0, 0, false);
    }
    if (caught.count) CHECK_CONTAINS(caught.message, "out of memory");
    exit_with_verdict();
}

int main(void) {
    check_no_device("HEDDLE_SIM_STUB", "1", "stub library");
    check_no_device("HEDDLE_SIM_GPUS", "0", "finds no GPU");
    check_no_device("HEDDLE_SIM_DRIVER", "9.0", "too old, for it is version 9.0");
    check_no_device("HEDDLE_SIM_CAPABILITY", "6.1", "compute capability 6.1, and Heddle needs 7.0");
    check_no_device("HEDDLE_SIM_FAIL", "cuInit:1:803", "differ in version");
    check_refusal("HEDDLE_SIM_PTX", "5.0",
                  "too old for this PTX; update it (CUDA_ERROR_UNSUPPORTED_PTX_VERSION); its compiler said");
    check_refusal("HEDDLE_SIM_FAIL", "cuModuleLoadDataEx:1:221", "PTX compiler");
    check_refusal("HEDDLE_SIM_FAIL", "cuDevicePrimaryCtxRetain:1:2", "cuda:0 could not start: it is out of memory");
    check_refusal("HEDDLE_SIM_FAIL", "cuLaunchKernel:1:701", "registers");
    check_refusal("HEDDLE_SIM_FAIL", "cuLaunchKernel:1:2", "bytes of local memory");
    check_refusal("HEDDLE_SIM_FAIL", "cuLaunchKernel:1:999", "CUDA_ERROR_UNKNOWN");
    check_refusal("HEDDLE_SIM_FAIL", "cuStreamSynchronize:1:702", "time limit");
    FAIL_IN_CHILD(use_too_many_registers, "app.c:7: a block of 512 threads is too large for this kernel on cuda:0; "
                                          "with 255 registers each, 256 threads fit");
    struct outcome outcome = FAIL_IN_CHILD(load_wrong_ptx, "could not compile the PTX");
    const char *log = strstr(outcome.errors, "its compiler said");
    CHECK(log && strstr(log, "frobnicate"));
    setenv("HEDDLE_DEVICE", "cuda:2", 1);
    FAIL_IN_CHILD(run_kernel, "the last such device is cuda:1");
    unsetenv("HEDDLE_DEVICE");
    CHECK_CONTAINS(PASS_IN_CHILD(run_kernel).output, "2048 on cuda");
    CHECK_CONTAINS(PASS_IN_CHILD(run_out_of_memory).output, "2048 on cuda");

    static const char *const calls[] = {
        "cuDevicePrimaryCtxRetain", "cuMemAlloc",         "cuMemHostAlloc",      "cuMemcpyAsync",
        "cuMemsetD8Async",          "cuModuleLoadDataEx", "cuModuleGetFunction", "cuLaunchKernel"};
    for (long k = 0; k < LENGTH(calls); k++)
        for (failing_turn = 1; failing_turn <= (strstr(calls[k], "Mem") ? 3 : 1); failing_turn++)
            pass_in_child(fail_once, failing_call = calls[k]);
    return verdict();
}
