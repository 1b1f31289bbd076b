// What each operation asks of the driver, counted by the simulator.
#include "cuda_test.h"

static const char *const counted[] = {"cuDevicePrimaryCtxRetain",
                                      "cuCtxGetCurrent",
                                      "cuCtxSetCurrent",
                                      "cuModuleLoadDataEx",
                                      "cuModuleGetFunction",
                                      "cuModuleUnload",
                                      "cuFuncSetAttribute",
                                      "cuLaunchKernel",
                                      "cuMemAlloc",
                                      "cuMemHostAlloc",
                                      "cuMemFree",
                                      "cuMemcpyAsync",
                                      "cuMemsetD8Async",
                                      "cuEventCreate",
                                      "cuEventRecord",
                                      "cuStreamQuery",
                                      "waits"};

// Those that were called since the last time, as "name count ...".
static const char *calls(void) {
    static long before[LENGTH(counted)];
    static char text[1000];
    size_t used = 0;
    *text = 0;
    for (long k = 0; k < LENGTH(counted); k++) {
        long now = DRIVER(heddle_sim_count)(counted[k]);
        if (now > before[k]) used += snprintf(text + used, sizeof text - used, "%s %ld ", counted[k], now - before[k]);
        before[k] = now;
    }
    return text;
}

#define CHECK_CALLS(expected) check_calls(calls(), expected, __LINE__)

static void check_calls(const char *made, const char *expected, int line) {
    check_context("%s", made);
    check_true(strcmp(made, expected) == 0, expected, __FILE__, line);
}

static void fill(int *p) {
    hd_for(i, 100) p[i] = 1;
}

static long sum(const int *p) {
    long total = 0;
    hd_reduce(+, total) hd_for(i, 100) total += p[i];
    return total;
}

static void stay_on_the_cpu(void) {
    setenv("HEDDLE_DEVICE", "cpu", 1);
    int *p = hd_new(int, 100), copy[100] = {0};
    fill(p);
    hd_copy(copy, p, 100);
    CHECK(hd_count(copy, 100, 1) == 100 && hd_space_of(copy) == HD_HOST);
    CHECK(!dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD));
    // Nor is a driver started that is merely loaded.
    CHECK(DRIVER(heddle_sim_count)("cuInit") == 0 && hd_space_of(copy) == HD_HOST);
    CHECK_EQUAL(DRIVER(heddle_sim_count)("cuInit"), 0);
    exit_with_verdict();
}

static char **plugins;

static void load_plugins_in_turn(void) {
    for (int turn = 0; turn < 4; turn++) {
        void *plugin = dlopen(plugins[turn % 2], RTLD_NOW);
        if (!plugin) abort();
        ((void (*)(void))dlsym(plugin, "speak"))();
        dlclose(plugin);
        printf(" ");
        CHECK_EQUAL(DRIVER(heddle_sim_count)("cuModuleUnload"), turn + 1);
    }
    exit_with_verdict();
}

static void steady_state(void) {
    int *p = hd_new(int, 100), *q = hd_new(int, 100), copy[100] = {0};
    fill(p);
    CHECK_EQUAL(sum(p), 100);
    CHECK_CONTAINS(calls(), "cuModuleLoadDataEx 1 cuModuleGetFunction 2 ");
    for (int k = 0; k < 10; k++) fill(p);
    CHECK_CALLS("cuCtxGetCurrent 10 cuLaunchKernel 10 ");
    CHECK_EQUAL(sum(p), 100);
    CHECK_CALLS("cuCtxGetCurrent 2 cuLaunchKernel 1 waits 1 ");
    hd_copy(p, copy, 100);
    CHECK_CALLS("cuCtxGetCurrent 1 cuMemcpyAsync 1 ");
    for (int k = 0; k < 3; k++) hd_reduce_into(+, q) hd_for(i, 100) *q += p[i];
    CHECK_CALLS("cuCtxGetCurrent 3 cuModuleGetFunction 1 cuLaunchKernel 3 ");
    hd_free(p);
    const char *busy = calls();
    CHECK(strstr(busy, "cuEventRecord 1 ") && !strstr(busy, "waits"));
    WAIT();
    hd_free(hd_new(int, 100));

    hd_queue *idle[4];
    for (int k = 0; k < 4; k++) idle[k] = hd_queue_new(hd_current_device());
    calls();
    hd_free(q);
    CHECK_CALLS("cuCtxGetCurrent 1 cuStreamQuery 1 ");
    for (int k = 0; k < 4; k++) hd_queue_free(idle[k]);
}

// Only an answer is waited for, and no range comes to the host.
static void algorithms(void) {
    int *p = hd_new(int, 100), on_host[100] = {0};
    for (int round = 0; round < 2; round++) {
        calls();
        hd_fill(p, 100, 7);
        hd_iota(p, 100, 1);
        hd_reverse(p, 100);
        hd_transform(p, p, 100, x, 2 * x);
        if (round) CHECK_CALLS("cuCtxGetCurrent 4 cuLaunchKernel 4 ");
        CHECK(hd_sum(p, 100) == 10100 && hd_find(p, 100, 2) == 99 && hd_min_element(p, 100) == 99);
        if (round) CHECK_CALLS("cuCtxGetCurrent 6 cuLaunchKernel 3 waits 3 ");
    }
    CHECK_EQUAL(hd_count(p, 100, 0.5), 0);
    CHECK_CALLS("cuCtxGetCurrent 1 waits 1 ");
    CHECK_EQUAL(hd_sum(on_host, 100), 0);
    CHECK_CALLS("cuCtxGetCurrent 1 waits 1 ");
    hd_free(p);
}

int main(int count, char **arguments) {
    if (count != 3) return 1;
    plugins = arguments + 1;
    PASS_IN_CHILD(stay_on_the_cpu);
    CHECK_CONTAINS(PASS_IN_CHILD(load_plugins_in_turn).output, "1 2 1 2 ");
    CHECK(hd_device_count() >= 3);
    CHECK_CONTAINS(hd_device_info(hd_device_find("cuda:1"))->details, "compute capability: 7.5");
    CHECK_CALLS("");
    steady_state();
    algorithms();
    return verdict();
}
