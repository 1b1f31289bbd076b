// What the tests of the cuda back end share.
#ifndef TESTS_CUDA_TEST_H
#define TESTS_CUDA_TEST_H

#include <dlfcn.h>

#include "../sim/api.h"
#include "../sim/sim.h"
#include "child.h"
#include "device.h"
#include "handler.h"

// A function of whichever driver the runtime would find, so that a test links none.
#define DRIVER(function) ((__typeof__(function) *)driver_function(#function))
#define CALL_DRIVER(function, ...) CHECK_EQUAL(DRIVER(function)(__VA_ARGS__), 0)

static inline void *driver_function(const char *name) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW), *function = library ? dlsym(library, name) : NULL;
    if (!function) abort();
    return function;
}

// A GPU other than the current one, or NULL.
static inline hd_device *other_gpu(void) {
    return hd_device_find(hd_device_info(hd_current_device())->index ? "cuda:0" : "cuda:1");
}

static inline bool is_simulated(void) { return dlsym(dlopen("libcuda.so.1", RTLD_NOW), "heddle_sim_count"); }

// Keeps the current queue busy while the host goes on. The simulator puts all work off anyway.
static inline void keep_queue_busy(void) {
    long rounds = is_simulated() ? 1 : 2000000;
    hd_launch(1, 1) {
        uint64_t value = 0;
        for (long k = 0; k < rounds; k++) value = scramble(value);
        if (!value) abort();
    }
}

// For a scenario in a child, which makes checks of its own.
static inline void exit_with_verdict(void) { exit(checks.failures != 0); }

// Requires that the scenario ends with status 0 and says nothing on stderr. Gives what it printed.
#define PASS_IN_CHILD(scenario) pass_in_child(scenario, #scenario)

static inline struct outcome pass_in_child(void (*scenario)(void), const char *name) {
    long failures = checks.failures;
    checks.failures = 0;
    struct outcome outcome = run_in_child(scenario);
    checks.failures = failures;
    check_context("%s", name);
    CHECK(outcome.status == 0 && !*outcome.errors);
    fputs(outcome.errors, stderr);
    return outcome;
}

// Requires that the default handler ends the scenario with a message that has the words.
#define FAIL_IN_CHILD(scenario, words) fail_in_child(scenario, #scenario, words)

static inline struct outcome fail_in_child(void (*scenario)(void), const char *name, const char *words) {
    struct outcome outcome = run_in_child(scenario);
    check_context("%s", name);
    CHECK(WIFEXITED(outcome.status) && WEXITSTATUS(outcome.status) == 1);
    CHECK_CONTAINS(outcome.errors, words);
    return outcome;
}

#endif
