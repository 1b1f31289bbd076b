// The error handler.
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <heddle/impl/primitives.h>

#include "problem.h"
#include "process.h"
#include "queues.h"

_Thread_local struct call served_call;

static hd_error_handler *user_handler;
static void *user_context;
static atomic_bool exiting;

void hd_set_error_handler(hd_error_handler *handler, void *context) {
    lock(LOCK_STATE);
    user_handler = handler;
    user_context = context;
    unlock(LOCK_STATE);
}

bool error_ends_process(void) { return exiting; }

static void print_and_exit(const hd_error *error) {
    (void)fflush(stdout);
    if (*error->file) (void)fprintf(stderr, "heddle: %s:%d: %s\n", error->file, error->line, error->message);
    else (void)fprintf(stderr, "heddle: %s\n", error->message);
    if (!atomic_exchange(&exiting, true)) exit(EXIT_FAILURE);
    // A second exit() would race with the first, and parking this thread could hang an exit handler that joins it.
    (void)fflush(stderr);
    _exit(EXIT_FAILURE);
}

bool fail(struct problem *problem, hd_status status, const char *format, ...) {
    problem->status = status;
    problem->place = NOWHERE;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem->message, sizeof problem->message, format, arguments);
    va_end(arguments);
    return false;
}

void append_to_problem(struct problem *problem, const char *format, ...) {
    size_t used = strlen(problem->message);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem->message + used, sizeof problem->message - used, format, arguments);
    va_end(arguments);
}

static void call_handler(const struct problem *problem, struct place place) {
    if (*problem->place.file) place = problem->place;
    hd_error error = {problem->status, problem->message, place.file ? place.file : "", place.line};

    lock(LOCK_STATE);
    hd_error_handler *handler = user_handler;
    void *context = user_context;
    unlock(LOCK_STATE);
    // What the handler does is no part of the call, and goes to the program's own queue.
    struct call call = served_call;
    served_call = (struct call){0};
    if (handler) handler(&error, context);
    else print_and_exit(&error);
    // A kernel's failure may be an earlier one that has only now come to light.
    call.is_refused |= call.place.file && error.status != HD_ERROR_KERNEL;
    served_call = call;
}

void report(const struct problem *problem, struct place place) {
    keep_for_next_wait(NULL, problem->status);
    call_handler(problem, place);
}

void report_for_queue(const struct problem *problem, hd_queue *queue) {
    keep_for_next_wait(queue, problem->status);
    call_handler(problem, NOWHERE);
}

bool given(const void *handle, const char *function, const char *noun, struct place place) {
    if (handle) return true;
    struct problem problem;
    fail(&problem, HD_ERROR_INVALID, "%s: the %s is NULL", function, noun);
    report(&problem, place);
    return false;
}

void hd_impl_invalid(const char *cause, const char *file, int line) {
    struct problem problem;
    fail(&problem, HD_ERROR_INVALID, "%s", cause);
    report(&problem, (struct place){file, line});
}

void hd_impl_out_of_memory(const char *cause, const char *file, int line) {
    struct problem problem;
    fail(&problem, HD_ERROR_OUT_OF_MEMORY, "%s", cause);
    report(&problem, (struct place){file, line});
}

void hd_impl_launch_only(const char *name, const char *file, int line) {
    struct problem problem;
    fail(&problem, HD_ERROR_INVALID, "%s was called in host code; it works only inside hd_launch or hd_eval", name);
    report(&problem, (struct place){file, line});
}
