// What the command line decides for the translation of one file.
#pragma once

#include "abi/descriptor.h"
#include "diagnostics.h"

enum debug_level { DEBUG_NONE, DEBUG_LINES, DEBUG_FULL };

struct settings {
    const char *library_directory; // holds the device libraries
    GPtrArray *targets;            // of const struct target
    GPtrArray *chips;              // of const struct chip, for the targets that have those
    const char *(*find_lld)(void); // gives its path
    unsigned warp_size;            // 0 unless pinned
    enum hd_cpu_isa widest_cpu_isa;
    enum debug_level debug;
    enum warning_mode nested_for_warning;
    bool report;
    bool marks_lifetimes;       // of the host's variables
    bool is_own_library;        // its kernels are no part of the program, and must not sway its device or warp size
    const char *algorithm_stem; // for one of its sources, NULL or where link/algorithm_index.h is to write
    const char *stem;           // with --hd-save-temps, what the saved files' names start with; else NULL
    GPtrArray *children;        // unless NULL, a target may leave some of its native code to these; see ir/children.h
};
