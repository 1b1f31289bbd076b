// The log of calls, and failures on request.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stand_in.h"

static GMutex mutex;

static void log_call(const char *function, const char *details) {
    const char *path = getenv("HEDDLE_STAND_IN_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (!log) return;
    fprintf(log, "%s(%s)\n", function, details);
    fclose(log);
}

static driver_result failure_of(const char *function) {
    static unsigned calls;
    const char *setting = getenv("HEDDLE_STAND_IN_FAIL");
    g_auto(GStrv) parts = g_strsplit(setting ? setting : "", ":", -1);
    if (g_strv_length(parts) != 3 || strcmp(parts[0], function) != 0) return 0;
    return ++calls >= strtoul(parts[1], NULL, 10) ? (driver_result)strtoul(parts[2], NULL, 10) : 0;
}

driver_result record_call(const char *function, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *details = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    log_call(function, details);
    return failure_of(function);
}

void condemn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_printerr("stand-in: %s\n", g_strdup_vprintf(format, arguments));
    va_end(arguments);
    abort();
}

const char *hipGetErrorName(driver_result result) {
#define NAME(name, value, kind, cause) result == (value) ? "hipError" #name:
    return HIP_RESULTS(NAME) "hipErrorUnknown";
}
