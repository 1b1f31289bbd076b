#include "failure.h"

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

// The cause is cut short, if need be, so that what follows it survives.
static bool describe(const struct hd_kernel *kernel, const struct hd_failure *failure, const char *when,
                     struct problem *problem) {
    bool is_assert = failure->kind == HD_FAILURE_ASSERT;
    fail(problem, HD_ERROR_KERNEL, "%s%.1200s%s %s the kernel at %s:%" PRIu64, is_assert ? "assertion '" : "",
         failure->text, is_assert ? "' failed" : ",", when, kernel->file, kernel->line);
    if (failure->file) problem->place = (struct place){failure->file, (int)failure->line};
    else problem->place = (struct place){kernel->file, (int)kernel->line};
    return false;
}

bool describe_failure(const struct hd_kernel *kernel, const struct hd_failure *failure, struct problem *problem) {
    char when[3 * sizeof(struct phrase)] = "in";
    if (kernel->kind == HD_KERNEL_FOR)
        (void)snprintf(when, sizeof when, "at index %s of", tuple(failure->index, kernel->dimensions).text);
    if (kernel->kind == HD_KERNEL_LAUNCH)
        (void)snprintf(when, sizeof when, "in block %s, thread %s of", tuple(failure->index, 3).text,
                       tuple(failure->index + 3, 3).text);
    return describe(kernel, failure, when, problem);
}

bool describe_combine_failure(const struct hd_kernel *kernel, const struct hd_failure *failure,
                              struct problem *problem) {
    return describe(kernel, failure, "while combining the results of", problem);
}
