// Running a command, and what that costs.
#pragma once

#include <stdbool.h>

struct cost {
    double seconds, processor_seconds;
    double mebibytes; // of the largest process
    bool has_failed;
};

// Runs the words in the current folder. They end with NULL. What the command writes to stderr is left in ERRORS.
struct cost run_command(const char *const *words);
#define RUN(...) run_command((const char *const[]){__VA_ARGS__, NULL})
#define ERRORS "errors.txt"

// The same for a command that must work: after a failure it shows the errors and ends the program.
struct cost run_or_exit(const char *const *words);
#define MUST_RUN(...) run_or_exit((const char *const[]){__VA_ARGS__, NULL})

// `best` may be all zeros.
void keep_quicker(struct cost *best, struct cost other);
