// Checks that count their failures and go on. A test's main ends with `return verdict();`.
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define LENGTH(array) ((long)(sizeof(array) / sizeof((array)[0])))

#define CHECK(...) check_true((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define CHECK_EQUAL(actual, expected) check_equal((long)(actual), (long)(expected), #actual, __FILE__, __LINE__)
#define CHECK_CONTAINS(text, part) check_contains(text, part, __FILE__, __LINE__)
// Two arrays hold the same bits.
#define CHECK_SAME(actual, expected, n) check_same(actual, expected, n, sizeof *(actual), #actual, __FILE__, __LINE__)

static struct {
    long count, failures;
    int last_line, repeats;
    char context[200];
} checks;

// Names the case that the following checks belong to.
__attribute__((format(printf, 1, 2))) static inline void check_context(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(checks.context, sizeof checks.context, format, arguments);
    va_end(arguments);
}

// Whether to describe a failure. One wrong kernel fails a check in a loop many times, and must not hide the next.
static inline bool check_failed(bool passed, const char *file, int line) {
    checks.count++;
    if (passed) return false;
    checks.repeats = line == checks.last_line ? checks.repeats + 1 : 0;
    checks.last_line = line;
    checks.failures++;
    static int described;
    if (checks.repeats >= 3 || ++described > 60) return false;
    fprintf(stderr, "%s:%d: [%s] ", file, line, checks.context);
    return true;
}

static inline void check_true(bool passed, const char *text, const char *file, int line) {
    if (check_failed(passed, file, line)) fprintf(stderr, "%s\n", text);
}

static inline void check_equal(long actual, long expected, const char *text, const char *file, int line) {
    if (check_failed(actual == expected, file, line))
        fprintf(stderr, "%s is %ld (%#lx), not %ld (%#lx)\n", text, actual, actual, expected, expected);
}

static inline void check_contains(const char *text, const char *part, const char *file, int line) {
    if (check_failed(strstr(text, part), file, line)) fprintf(stderr, "\"%s\" is not in \"%s\"\n", part, text);
}

static inline void check_same(const void *actual, const void *expected, long n, size_t size, const char *text,
                              const char *file, int line) {
    const char *left = (const char *)actual, *right = (const char *)expected;
    long k = 0;
    while (k < n && memcmp(left + k * size, right + k * size, size) == 0) k++;
    if (!check_failed(k == n, file, line)) return;
    unsigned long got = 0, wanted = 0;
    memcpy(&got, left + k * size, size < sizeof got ? size : sizeof got);
    memcpy(&wanted, right + k * size, size < sizeof wanted ? size : sizeof wanted);
    fprintf(stderr, "%s[%ld] of %ld starts with the bits %#lx, not %#lx\n", text, k, n, got, wanted);
}

static inline int verdict(void) {
    printf("%ld passed, %ld failed\n", checks.count - checks.failures, checks.failures);
    return checks.failures || !checks.count;
}

// The exit status that ctest takes for a skipped test.
enum { SKIPPED = 77 };

#endif
