// Checks the reports of the check device, with an error handler that returns.
#ifndef TESTS_REPORTS_H
#define TESTS_REPORTS_H

#include "device.h"
#include "handler.h"

static struct caught reported;

// The line that is `lines` above this one, and its place as a message gives it.
#define ABOVE(lines) (__LINE__ - (lines))
#define PLACE_ABOVE(lines) place_text(__FILE__, ABOVE(lines))

static inline const char *place_text(const char *file, int line) {
    static char texts[8][400];
    static int count;
    char *text = texts[count++ % LENGTH(texts)];
    snprintf(text, sizeof *texts, "%s:%d", file, line);
    return text;
}

// By the next wait there has been one report, from that line of this file, whose message has all the parts.
#define CHECK_REPORT(at_line, ...) check_report(at_line, (const char *[]){__VA_ARGS__, NULL}, __FILE__, __LINE__)

static inline void check_report(int at_line, const char *const *parts, const char *file, int line) {
    check_true(hd_wait() != HD_OK, "the wait gives an error", file, line);
    check_equal(reported.count, 1, "the count of reports", file, line);
    check_equal(reported.line, at_line, "the report's line", file, line);
    check_contains(reported.file, strrchr(file, '/'), file, line);
    for (; *parts; parts++) check_contains(reported.message, *parts, file, line);
    catch_errors(&reported);
}

#define CHECK_QUIET() check_quiet(__FILE__, __LINE__)

static inline void check_quiet(const char *file, int line) {
    hd_status status = hd_wait();
    check_true(status == HD_OK && !reported.count, reported.message, file, line);
    catch_errors(&reported);
}

// A value that the compiler cannot see.
static inline long hidden(long value) {
    volatile long copy = value;
    return copy;
}

#endif
