// A memory fault names its kernel and the pointer to blame, and disables that GPU alone.
#include <assert.h>
#include <sys/mman.h>

#include "cuda_test.h"

// Some systems let a GPU reach the host's memory, but none a page that the host cannot.
static int *host_page(void) { return mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }

enum { COPY_LINE = __LINE__ + 2 };
static void copy_ints(int *target, const int *source) {
    hd_for(i, 10) target[i] = source[i];
}

enum { CLEAR_LINE = __LINE__ + 2 };
static void clear(int *cleared) {
    hd_for(i, 10) cleared[i] = 0;
}

static const char *place(int line) {
    static char text[32];
    snprintf(text, sizeof text, "faults.c:%d", line);
    return text;
}

static void follow_a_host_pointer(void) {
    int *p = hd_new(int, 10);
    clear(p);
    hd_wait();
    copy_ints(p, host_page());
    hd_wait();
}

static void fault_among_others_and_never_wait(void) {
    int *p = hd_new(int, 10);
    hd_launch(1, 1) printf("before the fault");
    copy_ints(p, host_page());
    for (int k = 0; k < 200; k++) clear(p);
}

// The allocation fails.
static void follow_null(void) {
    clear(hd_new(int, -1));
    hd_wait();
}

static void fault_after_an_assert(void) {
    int *nowhere = host_page();
    hd_for(i, 1) assert(!nowhere);
    clear(nowhere);
    hd_wait();
}

static void go_on_after_a_fault(void) {
    struct caught caught;
    catch_errors(&caught);
    hd_queue *own = hd_queue_new(hd_current_device());
    int *p = hd_new(int, 10), copy[10];
    long total = 5;
    copy_ints(p, host_page());
    hd_reduce(+, total) hd_for(i, 10) total += p[i];
    CHECK(total == 5 && caught.count == 1 && caught.status == HD_ERROR_KERNEL);
    CHECK_CAUGHT(caught, COPY_LINE, "'source'");

    catch_errors(&caught);
    hd_use_queue(own);
    clear(p);
    CHECK_EQUAL(caught.status, HD_ERROR_DEVICE);
    CHECK_CAUGHT(caught, CLEAR_LINE, "disabled until exit");
    catch_errors(&caught);
    hd_iota(p, 10, 0);
    CHECK_CAUGHT(caught, __LINE__ - 1, "disabled until exit");
    catch_errors(&caught);
    hd_sort(p, 10);
    CHECK_EQUAL(caught.count, 1);
    CHECK_CAUGHT(caught, __LINE__ - 2, "disabled until exit");
    catch_errors(&caught);
    hd_copy(copy, p, 10);
    CHECK(!hd_malloc(1) && !hd_event_record() && !hd_queue_new(hd_current_device()));
    hd_free(p);
    hd_device *other = other_gpu();
    hd_queue_free(own);
    CHECK_EQUAL(caught.count, 4);

    hd_use_queue(hd_default_queue(hd_device_find("cpu")));
    CHECK_EQUAL(hd_eval(total + 1), 6);
    // NVIDIA's documents do not promise this of hardware.
    if (other && is_simulated()) {
        hd_use_queue(hd_default_queue(other));
        CHECK_EQUAL(hd_eval(total + 2), 7);
    }
    exit_with_verdict();
}

int main(void) {
    struct outcome outcome = FAIL_IN_CHILD(follow_a_host_pointer, "'source' points at host memory");
    CHECK_CONTAINS(outcome.errors, "memory fault");
    CHECK_CONTAINS(outcome.errors, place(COPY_LINE));
    CHECK(!strstr(outcome.errors, "'target'") && !strstr(outcome.errors, place(CLEAR_LINE)));

    outcome = FAIL_IN_CHILD(fault_among_others_and_never_wait, "one of the kernels");
    CHECK_CONTAINS(outcome.errors, place(COPY_LINE));
    CHECK_CONTAINS(outcome.errors, "'source' at");
    CHECK_CONTAINS(outcome.output, "before the fault");
    CHECK(strchr(outcome.errors, '\n') == strrchr(outcome.errors, '\n'));

    FAIL_IN_CHILD(follow_null, "'cleared' is NULL");
    FAIL_IN_CHILD(fault_after_an_assert, "assertion '!nowhere' failed");
    PASS_IN_CHILD(go_on_after_a_fault);
    return verdict();
}
