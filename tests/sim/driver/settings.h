// The HEDDLE_SIM_ variables, which README.md describes.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MAX_GPUS = 16 };

extern struct settings {
    unsigned seed;
    int gpus, patience_ms, max_grid_yz;
    size_t memory_bytes;
    int capability, ptx_version; // 75 for 7.5
    int driver_version;          // 12040 for 12.4
    bool is_stub, is_eager, has_concurrent_managed, stages_pageable;
    const char *failures, *log; // or NULL
} settings;

void read_settings(void);
_Noreturn void refuse_setting(const char *name, const char *expected);
