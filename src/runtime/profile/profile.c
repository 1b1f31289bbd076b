// The profiler's settings, start and end.
#include "profile.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../process.h"
#include "../settings.h"
#include "named_regions.h"
#include "nvtx.h"
#include "peaks.h"
#include "spans.h"
#include "state.h"
#include "summary.h"
#include "trace.h"

bool profile_is_on, profile_measures;

static struct problem wrong_setting;
static bool wants_trace, is_child, is_finished;
// A signal handler may call exit() at any point.
static _Thread_local bool is_inside;

bool enter_profile(void) {
    if (is_inside) return false;
    is_inside = true;
    lock(LOCK_PROFILE);
    if (!is_finished) return true;
    leave_profile();
    return false;
}

void leave_profile(void) {
    unlock(LOCK_PROFILE);
    is_inside = false;
}

static bool names_trace(const char *value, size_t length) {
    size_t ending = strlen(TRACE_ENDING);
    return length >= ending && strcmp(make_word(value + length - ending).text, TRACE_ENDING) == 0;
}

static bool follow_setting(const char *value, struct problem *problem) {
    size_t length;
    value = trim(value, &length);
    struct word word = make_word(value);
    if (!length || strcmp(word.text, "0") == 0) return true;
    wants_trace = names_trace(value, length);
    if (!wants_trace && strcmp(word.text, "1") != 0)
        return fail(problem, HD_ERROR_INVALID,
                    "HEDDLE_PROFILE is '%.*s'; it must be 1 for a summary, a file name that ends in " TRACE_ENDING
                    " for a trace, or 0",
                    length < 1000 ? (int)length : 1000, value);
    start_summary();
    profile_measures = !wants_trace || start_trace(value, length, is_child, problem);
    return profile_measures;
}

static void start(void) {
    const char *value = getenv("HEDDLE_PROFILE");
    if (follow_setting(value ? value : "", &wrong_setting)) profile_is_on = attach_nvtx_tool() || profile_measures;
}

bool start_profile(struct problem *problem) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    if (wrong_setting.status == HD_OK) return true;
    if (problem) *problem = wrong_setting;
    return false;
}

void finish_profile(void) {
    if (!profile_measures) return;
    if (is_inside) (void)fputs("heddle: the profile is incomplete, because exit() interrupted the profiler\n", stderr);
    close_open_regions();
    collect_times();
    if (!enter_profile()) return;
    is_finished = true;
    leave_profile();
    (void)fflush(stdout);
    if (wants_trace) finish_trace();
    else if (!is_child || any_entry_has_calls()) print_summary(is_child);
}

// Even if the parent has not started its profile, it may yet.
void profile_after_fork(void) {
    is_child |= getenv("HEDDLE_PROFILE") != NULL;
    if (!profile_measures) return;
    is_child = true;
    clear_entries();
    forget_spans();
    restart_peaks();
    restart_regions();
    start_summary();
    leave_trace_to_parent();
}
