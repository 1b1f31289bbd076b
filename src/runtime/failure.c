#include "failure.h"

#include <dlfcn.h>
#include <heddle/impl/array_bounds.h>
#include <inttypes.h>
#include <stdio.h>

// Room for HD_MAX_DIMENSIONS numbers and the words around them.
struct phrase {
    char text[256];
};

// "7" or "(7, 8)".
static struct phrase tuple(const int64_t *values, uint64_t count) {
    struct phrase phrase = {""};
    size_t used = 0;
    for (uint64_t k = 0; k < count; k++) {
        const char *opening = count > 1 ? "(" : "", *closing = count > 1 && k == count - 1 ? ")" : "";
        used += (size_t)snprintf(phrase.text + used, sizeof phrase.text - used, "%s%" PRId64 "%s", k ? ", " : opening,
                                 values[k], closing);
    }
    return phrase;
}

static bool describe_call(const struct hd_kernel *kernel, const void *address, struct problem *problem) {
    if (!address) return fail(problem, HD_ERROR_KERNEL, "a null function pointer was called");
    for (uint64_t k = 0; k < kernel->refused_count; k++)
        if (kernel->refused[k].address == address)
            return fail(problem, HD_ERROR_KERNEL,
                        "'%.200s' was called through a pointer, but cannot run on a device (%.1000s)",
                        kernel->refused[k].name, kernel->refused[k].cause);
    Dl_info found;
    bool has_name = dladdr(address, &found) && found.dli_sname && found.dli_saddr == address;
    return fail(
        problem, HD_ERROR_KERNEL,
        "the function pointer %p%s%.200s%s was called, but is not a function of the call's type whose address is "
        "taken in a file that hdcc compiled and linked with the kernel",
        address, has_name ? " ('" : "", has_name ? found.dli_sname : "", has_name ? "')" : "");
}

// The cause is cut short, if need be, so that what follows it survives.
static bool describe(const struct hd_kernel *kernel, const struct hd_failure *failure, const char *when,
                     struct problem *problem) {
    bool is_assert = failure->kind == HD_FAILURE_ASSERT;
    const int64_t *word = failure->index;
    if (failure->kind == HD_FAILURE_INDEX && word[1] == HD_DIMENSION_OF_CALLS)
        describe_call(kernel, (const void *)word[2], problem);
    else if (failure->kind == HD_FAILURE_INDEX)
        fail(problem, HD_ERROR_KERNEL,
             HD_IMPL_INDEX_MISTAKE((const char *)word[0], (int)word[1], word[2], word[3], word[4]));
    else fail(problem, HD_ERROR_KERNEL, is_assert ? "assertion '%.1200s' failed" : "%.1200s", failure->text);
    append_to_problem(problem, "%s %s the kernel at %s:%" PRIu64, is_assert ? "" : ",", when, kernel->file,
                      kernel->line);
    if (failure->file) problem->place = (struct place){failure->file, (int)failure->line};
    else problem->place = (struct place){kernel->file, (int)kernel->line};
    return false;
}

void describe_index(const struct hd_kernel *kernel, const int64_t *index, char *text, size_t room) {
    if (kernel->kind == HD_KERNEL_FOR) (void)snprintf(text, room, "index %s", tuple(index, kernel->dimensions).text);
    else (void)snprintf(text, room, "block %s, thread %s", tuple(index, 3).text, tuple(index + 3, 3).text);
}

bool describe_failure(const struct hd_kernel *kernel, const struct hd_failure *failure, struct problem *problem) {
    char index[3 * sizeof(struct phrase)], when[4 * sizeof(struct phrase)] = "in";
    if (kernel->kind != HD_KERNEL_EVAL && failure->kind != HD_FAILURE_INDEX) {
        describe_index(kernel, failure->index, index, sizeof index);
        (void)snprintf(when, sizeof when, "%s %s of", kernel->kind == HD_KERNEL_FOR ? "at" : "in", index);
    }
    return describe(kernel, failure, when, problem);
}

bool describe_combine_failure(const struct hd_kernel *kernel, const struct hd_failure *failure,
                              struct problem *problem) {
    return describe(kernel, failure, "while combining the results of", problem);
}
