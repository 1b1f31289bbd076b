#include "settings.h"

#include <glib.h>
#include <stdio.h>

struct settings settings;

void refuse_setting(const char *name, const char *expected) {
    (void)fprintf(stderr, "heddle-sim: %s is '%s', but should be %s\n", name, g_getenv(name), expected);
    abort();
}

static char *text_of(const char *name) {
    char *text = g_strdup(g_getenv(name));
    if (text && *g_strstrip(text)) return text;
    g_free(text);
    return NULL;
}

static long number_of(const char *name, long fallback, long most) {
    g_autofree char *text = text_of(name);
    gint64 number = fallback;
    if (text && !g_ascii_string_to_signed(text, 10, 0, most, &number, NULL))
        refuse_setting(name, g_strdup_printf("a number from 0 to %ld", most));
    return number;
}

// Gives 75 for "7.5".
static int version_of(const char *name, int fallback) {
    g_autofree char *text = text_of(name);
    if (!text) return fallback;
    char *end;
    long major = strtol(text, &end, 10);
    if (major < 1 || major > 99 || end[0] != '.' || !g_ascii_isdigit(end[1]) || end[2])
        refuse_setting(name, "a version such as 8.6");
    return (int)major * 10 + end[1] - '0';
}

// From the release history in the PTX ISA.
static int latest_ptx_version(int driver) {
    if (driver >= 126 && driver < 130) return driver - 41;
    if (driver >= 110) return driver - 40;
    if (driver >= 100) return driver - 37;
    return driver - 30;
}

void read_settings(void) {
    int driver = version_of("HEDDLE_SIM_DRIVER", 130);
    settings = (struct settings){
        .seed = number_of("HEDDLE_SIM_SEED", 1, UINT_MAX),
        .gpus = number_of("HEDDLE_SIM_GPUS", 2, MAX_GPUS),
        .patience_ms = number_of("HEDDLE_SIM_PATIENCE_MS", 2000, INT_MAX),
        .max_grid_yz = number_of("HEDDLE_SIM_GRID_YZ", 65535, 65535),
        .memory_bytes = (size_t)number_of("HEDDLE_SIM_MEMORY_MIB", 8192, 1 << 20) << 20,
        .capability = version_of("HEDDLE_SIM_CAPABILITY", 75),
        .ptx_version = version_of("HEDDLE_SIM_PTX", MAX(latest_ptx_version(driver), 0)),
        .driver_version = driver / 10 * 1000 + driver % 10 * 10,
        .is_stub = number_of("HEDDLE_SIM_STUB", 0, 1),
        .is_eager = number_of("HEDDLE_SIM_EAGER", 0, 1),
        .has_concurrent_managed = number_of("HEDDLE_SIM_CONCURRENT_MANAGED", 1, 1),
        .stages_pageable = number_of("HEDDLE_SIM_STAGE_PAGEABLE", 0, 1),
        .failures = text_of("HEDDLE_SIM_FAIL"),
        .log = text_of("HEDDLE_SIM_LOG"),
    };
}
