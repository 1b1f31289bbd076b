// Runs part of a test in a child process, to see how that ends and what it prints.
#ifndef TESTS_CHILD_H
#define TESTS_CHILD_H

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

struct outcome {
    int status; // as waitpid gives it, so 0 is success
    char output[4000], errors[4000];
};

static inline void read_and_close(FILE *file, char *text, size_t size) {
    if (fseek(file, 0, SEEK_SET)) abort();
    text[fread(text, 1, size - 1, file)] = 0;
    fclose(file);
}

// A child can use a GPU only if its parent has not, so portable tests call this before their first kernel.
static inline struct outcome run_in_child(void (*scenario)(void)) {
    FILE *output = tmpfile(), *errors = tmpfile();
    if (!output || !errors) abort();
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        dup2(fileno(output), STDOUT_FILENO);
        dup2(fileno(errors), STDERR_FILENO);
        scenario();
        exit(0);
    }
    struct outcome outcome;
    if (child < 0 || waitpid(child, &outcome.status, 0) != child) abort();
    read_and_close(output, outcome.output, sizeof outcome.output);
    read_and_close(errors, outcome.errors, sizeof outcome.errors);
    return outcome;
}

#endif
