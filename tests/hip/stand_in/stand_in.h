// What the parts of the stand-in for libamdhip64 share. ../README.md describes it.
#pragma once

#include <glib.h>

#include "runtime/backends/hip/declarations.h"

#define DECLARE_ENTRY_POINT(field, function) __typeof__(*(struct entry_points){0}.field) function;
#define DECLARE_FUNCTION(function, result, ...) result function(__VA_ARGS__);
HIP_ENTRY_POINTS(DECLARE_ENTRY_POINT)
HIP_FUNCTIONS(DECLARE_FUNCTION)

enum { INVALID_VALUE = 1, OUT_OF_MEMORY = 2, INVALID_CONFIGURATION = 9, NO_DEVICE = 100, INVALID_DEVICE = 101 };
enum { NO_BINARY = 209, INVALID_HANDLE = 400, NOT_FOUND = 500, LAUNCH_FAILURE = 719 };
enum { SHARED_BYTES = 64 << 10, MOST_THREADS = 1024 };

// Logs a call, with the details that the format gives. Gives the error that it is to fail with, or 0.
G_GNUC_PRINTF(2, 3) driver_result record_call(const char *function, const char *format, ...);

#define BEGIN(...)                                                                                                     \
    do {                                                                                                               \
        driver_result injected = record_call(__func__, __VA_ARGS__);                                                   \
        if (injected) return injected;                                                                                 \
    } while (0)

// Ends the process, for what real hardware would get wrong without a word.
G_GNUC_PRINTF(1, 2) G_NORETURN void condemn(const char *format, ...);

int current_device(void);
// Without its features.
const char *chip_of(int device);
// -1 for a stream that does not exist.
int device_of_stream(struct driver_stream *stream);

struct dispatch {
    void (*kernel)(const void *first, const void *second);
    const void *arguments[2];
    unsigned grid[3], block[3], lanes, shared_bytes;
    bool permutes_in_halves;
};

void run_dispatch(const struct dispatch *given);
