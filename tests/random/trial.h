// Builds a program with hdcc, runs it on each device, and compares what it prints with the model.
#pragma once

#include "tree.h"

struct trial {
    const char *hdcc, *folder;
    const char *devices; // with commas between
    char **flags;        // more of them for hdcc, or NULL
    char **emulator;     // the words before a program's name, or NULL
    // A trial that has failed repeats only that run: 1 or more, or BUILD_ONLY. It starts as 0.
    int failed_run;
};

enum { BUILD_ONLY = -1 };

// Gives NULL if all is well, else what went wrong.
char *try_program(struct trial *trial, struct program *program);
// The command that builds `source` as the trial does.
GStrv build_command(const struct trial *trial, const struct program *program, const char *source, const char *binary);
void save_text(const char *path, const char *text);
