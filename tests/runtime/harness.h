// Runs each test in a process of its own, because the runtime reads its settings once and starts threads.
#pragma once

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <heddle.h>

#include <cmocka.h>

#ifndef SANITIZED
#define SANITIZED 0
#endif

// Adds a test to the program. It passes if it returns and has written nothing to stderr.
#define TEST(name) TEST_IF(true, name)

// One that cannot work under sanitizers, which have threads, locks and mappings of their own.
#define UNSANITIZED_TEST(name) TEST_IF(!SANITIZED, name)

#define TEST_IF(wanted, name)                                                                                          \
    static void name(void);                                                                                            \
    __attribute__((constructor)) static void add_##name(void) {                                                        \
        if (wanted) add_test(#name, name);                                                                             \
    }                                                                                                                  \
    static void name(void)

void add_test(const char *name, void (*body)(void));

struct outcome {
    int status; // of exit, or 128 plus a signal's number
    char errors[16384];
};

// Runs `body` in a child process, which then calls exit(0).
struct outcome in_child(void (*body)(void));

// The same, and requires status 0 and silence.
void pass_in_child(void (*body)(void));

#define assert_contains(text, part)                                                                                    \
    do {                                                                                                               \
        if (!strstr(text, part)) fail_msg("'%s' lacks '%s'", text, part);                                              \
    } while (0)

// What the handler that catch_errors installs has seen.
extern struct caught {
    atomic_int count;
    hd_status status;
    char message[4096], file[1024];
    int line;
} caught;

void catch_errors(void);

// Requires exactly one error since the last call, which the next hd_wait gives and the one after does not.
#define assert_error(expected, part)                                                                                   \
    do {                                                                                                               \
        assert_int_equal(atomic_exchange(&caught.count, 0), 1);                                                        \
        assert_contains(caught.message, part);                                                                         \
        assert_int_equal(caught.status, expected);                                                                     \
        assert_int_equal(hd_wait(), expected);                                                                         \
        assert_int_equal(hd_wait(), HD_OK);                                                                            \
    } while (0)

void use_threads(int count);
void pause_ms(int milliseconds);

// Waits until `*counter` has reached `value`. If it never does, the test's alarm ends it.
void await_count(atomic_int *counter, int value);

pthread_t start_thread(void *(*body)(void *), void *argument);

// A number from /proc/self/status, such as "Threads:" or "VmRSS:" (in KiB).
long process_status(const char *field);

// Lets the address space grow by only so much.
void limit_growth(size_t bytes);
