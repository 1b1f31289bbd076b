// How a process ends on the check device: reports, leaks, signals, forks and settings.
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "child.h"
#include "reports.h"

static void leak(void) {
    for (int k = 0; k < 3; k++) (void)hd_malloc(100);
    hd_free(hd_malloc(7));
}
enum { LEAK_LINE = __LINE__ - 3 };

static void fail_twice_and_leak(void) {
    int *p = hd_new(int, 1);
    hd_for(i, 2) p[i] = 0;
    hd_for(i, 3) p[i] = 0;
    printf("launched");
}
enum { FAILURE_LINE = __LINE__ - 4 };

static void endings(void) {
    struct outcome outcome = run_in_child(leak);
    CHECK_EQUAL(outcome.status, 0);
    CHECK_CONTAINS(outcome.errors, "warning: never freed: 300 bytes in 3 allocations");
    CHECK_CONTAINS(outcome.errors, place_text(__FILE__, LEAK_LINE));
    outcome = run_in_child(fail_twice_and_leak);
    CHECK(WIFEXITED(outcome.status) && WEXITSTATUS(outcome.status) == 1);
    CHECK_CONTAINS(outcome.output, "launched");
    CHECK_CONTAINS(outcome.errors, place_text(__FILE__, FAILURE_LINE));
    CHECK_EQUAL(strcspn(outcome.errors, "\n") + 1, strlen(outcome.errors));
}

static sigjmp_buf recovery;
static struct sigaction replaced;

static void recover(int signal) { siglongjmp(recovery, signal); }

static void pass_back(int signal, siginfo_t *info, void *context) {
    if (write(STDOUT_FILENO, "passed ", 7) == 7) replaced.sa_sigaction(signal, info, context);
}

static void fault(void) { *(volatile int *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1; }

// The touch is allowed, but it faults.
static void touch_beside_a_kernel(void) {
    volatile int *p = hd_new_unified(int, 2);
    hd_for(i, 1) p[i] = 1;
    p[1] = 2;
    hd_wait();
    printf("%d ", p[0] + p[1]);
    (void)fflush(stdout);
    hd_free((void *)p);
}

static void crash(void) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    touch_beside_a_kernel();
    fault();
}

static void handle_faults(void) {
    static char stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (int round = 0; round < 2; round++) {
        sigaction(SIGSEGV, &(struct sigaction){.sa_handler = recover, .sa_flags = SA_ONSTACK}, NULL);
        touch_beside_a_kernel();
        if (!sigsetjmp(recovery, true)) fault();
        printf("recovered ");
    }
}

static void chain_handlers(void) {
    touch_beside_a_kernel();
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = pass_back, .sa_flags = SA_SIGINFO}, &replaced);
    crash();
}

static void check_ending(void (*scenario)(void), int signal, const char *output) {
    struct outcome outcome = run_in_child(scenario);
    check_context("printed \"%.60s\" and \"%.100s\"", outcome.output, outcome.errors);
    CHECK_EQUAL(outcome.status & 0x7f7f, signal);
    CHECK(strcmp(outcome.output, output) == 0 && !*outcome.errors);
}

static void fork_with_work_queued(void) {
    int *p = hd_new(int, 1);
    hd_for(i, 1) *p = 5, printf("once ");
    if (fork() == 0) {
        printf("%d ", hd_eval(*p + 1));
        exit(0);
    }
    wait(NULL);
    hd_free(p);
}

// More than the system has mappings for, and more in turn than the arena has slots.
static void allocate_many(void) {
    enum { MANY = 40000 };
    static int *all[MANY];
    for (int k = 0; k < MANY; k++) *(all[k] = hd_new_unified(int, 1)) = k;
    for (int k = 0; k < MANY; k += 2) hd_free(all[k]);
    for (int k = 0; k < 400; k++) {
        void *large = hd_malloc(1 << 29);
        if (!large) abort();
        hd_free(large);
    }
    int *last = all[MANY - 1];
    printf("%d", hd_eval(*last));
    for (int k = 1; k < MANY; k += 2) hd_free(all[k]);
}

static void print_warp_size(void) { printf("%d %d", hd_warp_size(), hd_eval(hd_warp_size())); }

static void settings(void) {
    setenv("HEDDLE_CHECK_WARP", " 8 ", 1);
    check_ending(print_warp_size, 0, "8 8");
    static const char *const wrong[] = {"0", "3", "128", "wide"};
    for (long k = 0; k < LENGTH(wrong); k++) {
        setenv("HEDDLE_CHECK_WARP", wrong[k], 1);
        struct outcome outcome = run_in_child(print_warp_size);
        CHECK(outcome.status != 0);
        CHECK_CONTAINS(outcome.errors, "HEDDLE_CHECK_WARP");
        CHECK_CONTAINS(outcome.errors, "1, 2, 4, 8, 16, 32, 64");
    }
}

int main(void) {
    endings();
    check_ending(crash, SIGSEGV, "3 ");
    check_ending(handle_faults, 0, "3 recovered 3 recovered ");
    check_ending(chain_handlers, SIGSEGV, "3 3 passed ");
    check_ending(fork_with_work_queued, 0, "once 6 ");
    check_ending(allocate_many, 0, "39999");
    settings();
    return verdict();
}
