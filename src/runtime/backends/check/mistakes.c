#include "mistakes.h"

#include <stdarg.h>
#include <stdio.h>

#include "../../failure.h"
#include "run.h"

struct words describe_site(uint32_t site) {
    const struct hd_check_site *at = &running.code->sites[site];
    return words_of("%s:%u", running.code->files[at->file], at->line);
}

const char *describe_access(uint32_t site) {
    static const char *const names[] = {"a read", "a write", "an atomic read", "an atomic write"};
    return names[running.code->sites[site].access];
}

struct words describe_thread(const int64_t *index) {
    struct words words;
    describe_index(running.launch->kernel, index, words.text, sizeof words.text);
    return words;
}

static void describe(struct hd_failure failure, const char *remedy) {
    const struct hd_kernel *kernel = running.launch->kernel;
    char *message = running.problem->message;
    if (failure.kind != HD_FAILURE_INDEX) memcpy(failure.index, running.thread->index, sizeof failure.index);
    (running.is_combining ? describe_combine_failure : describe_failure)(kernel, &failure, running.problem);
    // The lines of a precompiled algorithm mean nothing to its caller.
    if (strcmp(kernel->file, running.work->place.file) != 0) running.problem->place = running.work->place;
    size_t used = strlen(message);
    if (remedy) (void)snprintf(message + used, PROBLEM_MESSAGE_BYTES - used, "; %s", remedy);
}

void describe_mistake(uint32_t site, const char *remedy, const char *cause) {
    const struct hd_check_site *at = &running.code->sites[site];
    describe((struct hd_failure){HD_FAILURE_MESSAGE, cause, running.code->files[at->file], at->line, {0}}, remedy);
}

void stop_at_mistake(uint32_t site, const char *remedy, const char *format, ...) {
    char cause[PROBLEM_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    describe_mistake(site, remedy, cause);
    _longjmp(running.escape, 1);
}

void stop_for_lack_of_memory(void) {
    fail(running.problem, HD_ERROR_OUT_OF_MEMORY, "the check device has no memory left to watch this kernel");
    running.problem->place = running.work->place;
    _longjmp(running.escape, 1);
}

void hd_impl_check_fail_if(uint32_t failed, uint32_t kind, const char *text, const char *file, uint32_t line) {
    if (!failed) return;
    describe((struct hd_failure){kind, text, file, line, {0}}, NULL);
    _longjmp(running.escape, 1);
}

void hd_impl_check_refuse_index_if(uint32_t failed, const char *file, uint32_t line, int64_t label, int64_t dimension,
                                   int64_t index, int64_t lower, int64_t extent) {
    if (!failed) return;
    describe((struct hd_failure){HD_FAILURE_INDEX, "", file, line, {label, dimension, index, lower, extent}}, NULL);
    _longjmp(running.escape, 1);
}
