#include "fixtures.h"

#define HEADER ".version 6.0\n.target sm_70\n.address_size 64\n"
#define ADD(name, directives)                                                                                          \
    ".visible .entry " name "(.param .u32 amount, .param .u64 word) " directives " {\n"                                \
    "  .reg .b32 %a, %old; .reg .b64 %p;\n"                                                                            \
    "  ld.param.u32 %a, [amount]; ld.param.u64 %p, [word];\n"                                                          \
    "  atom.add.u32 %old, [%p], %a; ret;\n}\n"

static const char text[] = HEADER ".visible .global .align 4 .u32 variable = 40;\n"                //
    ADD("add", ".maxntid 1024, 1, 1") ADD("add_few", ".maxntid 64, 1, 1") ADD("add_unbounded", "") //
    ".visible .entry wrong_mask() { bar.warp.sync 2; ret; }\n"
    ".visible .entry greedy(.param .align 8 .b8 bytes[4097]) { ret; }\n";

static CUmodule module;

static CUfunction load(const char *name) {
    CUfunction function;
    OK(cuModuleLoadData(&module, text));
    OK(cuModuleGetFunction(&function, module, name));
    return function;
}

static CUresult add(CUfunction function, CUdeviceptr word, unsigned amount) {
    return cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&amount, &word}, NULL);
}

TEST(a_launch_keeps_its_parameters_and_its_module) {
    use_gpu(0);
    CUfunction function = load("add");
    unsigned *word = pinned_zeros(1);
    struct {
        unsigned amount, *word;
    } packed = {1, word};
    size_t bytes = sizeof packed;
    OK(cuLaunchKernel(function, 2, 3, 1, 5, 1, 7, 0, NULL, (void *[]){&packed.amount, &word}, NULL));
    packed.amount = 1000;
    OK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, (void *[]){(void *)1, &packed, (void *)2, &bytes, 0}));
    packed.amount = 0;
    OK(cuModuleUnload(module));
    FAILS(add(function, 0, 0), INVALID_HANDLE);
    assert_int_equal(*word, 0);
    OK(cuCtxSynchronize());
    assert_int_equal(*word, 1210);
    assert_int_equal(heddle_sim_count("kernels"), 2);
}

TEST(a_modules_variable_is_device_memory) {
    use_gpu(0);
    CUfunction function = load("add");
    CUdeviceptr variable;
    OK(cuModuleGetGlobal_v2(&variable, NULL, module, "variable"));
    OK(add(function, variable, 2));
    assert_true(word_at(variable) == 42 && faults_on_host(variable));
}

// None of these launches is waited for.
static CUresult try_sizes(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned block_x, unsigned block_z,
                          unsigned shared_bytes) {
    CUdeviceptr zero = 0;
    return cuLaunchKernel(function, grid_x, grid_y, 1, block_x, 1, block_z, shared_bytes, NULL,
                          (void *[]){&zero, &zero}, NULL);
}

TEST(launches_keep_to_the_hardwares_limits) {
    use_gpu(0);
    CUfunction function = load("add"), few = load("add_few"), unbounded = load("add_unbounded"), greedy;
    OK(try_sizes(function, INT32_MAX, 65535, 16, 64, 48 << 10));
    FAILS(try_sizes(function, 0, 1, 1, 1, 0), INVALID_VALUE);
    FAILS(try_sizes(function, 1U << 31, 1, 1, 1, 0), INVALID_VALUE);
    FAILS(try_sizes(function, 1, 65536, 1, 1, 0), INVALID_VALUE);
    FAILS(try_sizes(function, 1, 1, 1, 65, 0), INVALID_VALUE);
    FAILS(try_sizes(function, 1, 1, 205, 5, 0), INVALID_VALUE);
    OK(try_sizes(few, 1, 1, 8, 8, 0));
    FAILS(try_sizes(few, 1, 1, 65, 1, 0), INVALID_VALUE);
    OK(try_sizes(unbounded, 1, 1, 256, 1, 0));
    FAILS(try_sizes(unbounded, 1, 1, 257, 1, 0), LAUNCH_OUT_OF_RESOURCES);
    FAILS(cuModuleGetFunction(&greedy, module, "greedy"), INVALID_PTX);

    FAILS(try_sizes(function, 1, 1, 1, 1, (48 << 10) + 1), INVALID_VALUE);
    FAILS(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, (64 << 10) + 1), INVALID_VALUE);
    OK(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 64 << 10));
    OK(try_sizes(function, 1, 1, 1, 1, 64 << 10));
    use_gpu(1);
    FAILS(try_sizes(function, 1, 1, 1, 1, 0), INVALID_HANDLE);
}

static void check_illegal(CUdeviceptr word) {
    CUfunction function = load("add");
    unsigned *later = pinned_zeros(1);
    OK(add(function, word, 1));
    put(NULL, later, 1);
    FAILS(cuStreamSynchronize(NULL), ILLEGAL_ADDRESS);
    FAILS(add(function, word, 1), ILLEGAL_ADDRESS);
    assert_int_equal(*later, 0);
}

TEST(kernels_reach_only_their_own_memory) {
    set("GPUS", "3");
    use_gpu(0);
    CUdeviceptr word = device_words(1);
    use_gpu(1);
    check_illegal(word);
    use_gpu(2);
    check_illegal((CUdeviceptr)&word);
    use_gpu(0);
    check_illegal(word + 4);
}

TEST(managed_memory_may_be_withheld_while_a_kernel_is_pending) {
    set("CONCURRENT_MANAGED", "0");
    use_gpu(0);
    CUdeviceptr word;
    OK(cuMemAllocManaged(&word, 4, CU_MEM_ATTACH_GLOBAL));
    *(unsigned *)word = 1;
    OK(add(load("add"), word, 1));
    assert_true(faults_on_host(word));
    OK(cuCtxSynchronize());
    assert_int_equal(*(unsigned *)word, 2);
}

static void misbehave(void) {
    use_gpu(0);
    FAILS(cuModuleLoadData(&module, HEADER ".visible .entry k() { frobnicate; }"), INVALID_PTX);
    OK(cuLaunchKernel(load("wrong_mask"), 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
    FAILS(cuCtxSynchronize(), ILLEGAL_INSTRUCTION);
    FAILS(cuCtxSynchronize(), ILLEGAL_INSTRUCTION);
}

TEST(undefined_behaviour_is_described) {
    struct outcome outcome = in_child(misbehave);
    assert_contains(outcome.errors, "frobnicate");
    assert_contains(outcome.errors, "wrong_mask");
    assert_int_equal(outcome.status, 0);
}

TEST(an_old_driver_refuses_newer_ptx) {
    set("DRIVER", "8.0");
    use_gpu(0);
    int version;
    OK(cuDriverGetVersion(&version));
    assert_int_equal(version, 8000);
    char log[8];
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_ERROR_LOG_BUFFER};
    void *values[] = {(void *)8, log};
    FAILS(cuModuleLoadDataEx(&module, text, 2, options, values), UNSUPPORTED_PTX_VERSION);
    assert_true(strlen(log) == 7 && values[0] == (void *)7);
}
