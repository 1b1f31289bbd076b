// When a GPU's output appears, and what happens when it cannot.
#include "cuda_test.h"

static void say(int number) {
    hd_launch(1, 1) printf("%d", number);
}

static void wait_in_every_way(void) {
    hd_queue *own = hd_queue_new(hd_current_device());
    int *p = hd_new(int, 1), value;
    say(1);
    printf("%c", hd_eval(printf("2"), 'a'));
    say(3);
    hd_event *event = hd_event_record();
    hd_event_wait(event);
    hd_event_free(event);
    printf("b");
    say(4);
    hd_copy(&value, p, 1);
    printf("c");
    say(5);
    hd_queue_after(own, event = hd_event_record());
    hd_event_free(event);
    hd_use_queue(own);
    hd_wait();
    printf("d");
    say(6);
    hd_queue_free(own);
    printf("e");
    say(7);
}

// Neither string outlives the next kernel.
static void print_from_device_memory(void) {
    char *format = hd_malloc(32), *text = hd_malloc(256);
    hd_copy(format, "%2$.*1$s|%3$s", sizeof "%2$.*1$s|%3$s");
    hd_memset(text, 'x', 256);
    const char *nothing = hd_eval((const char *)NULL);
    hd_launch(1, 1) printf(format, 3, text + 253, nothing);
    hd_memset(format, 0, 32);
    hd_memset(text, 0, 256);
}

enum { WRITING_LINE = __LINE__ + 4 };
static void refuse_to_write_through_a_pointer(void) {
    struct caught caught;
    catch_errors(&caught);
    hd_launch(1, 1) printf("first "), printf("never%n", (int *)NULL), printf("last");
    CHECK_CAUGHT(caught, WRITING_LINE, "%n cannot be used in a kernel");
    exit_with_verdict();
}

#define TEN(...)                                                                                                       \
    __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__,            \
        __VA_ARGS__, __VA_ARGS__

// A record takes a little over 800 bytes, and prints nothing.
static void overflow_the_log(void) {
    struct caught caught;
    catch_errors(&caught);
    char *empty = ZEROED(char, 1);
    int line = __LINE__ + 1;
    hd_for(i, (32 << 20) / 800) printf(empty, TEN(TEN(i)));
    CHECK_CAUGHT(caught, line, "32 MiB");
    say(8);
    WAIT();
    exit_with_verdict();
}

#define CHECK_PRINTS(scenario, expected)                                                                               \
    do {                                                                                                               \
        struct outcome outcome = PASS_IN_CHILD(scenario);                                                              \
        CHECK_CONTAINS(outcome.output, expected);                                                                      \
        CHECK_EQUAL(strlen(outcome.output), strlen(expected));                                                         \
    } while (0)

int main(void) {
    CHECK_PRINTS(wait_in_every_way, "12a3b4c5d6e7");
    CHECK_PRINTS(print_from_device_memory, "xxx|(null)");
    CHECK_PRINTS(refuse_to_write_through_a_pointer, "first last");
    CHECK_PRINTS(overflow_the_log, "8");
    return verdict();
}
