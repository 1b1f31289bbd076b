#include "cores.h"

#include <stdio.h>
#include <unistd.h>

#include "../../settings.h"

bool read_affinity(struct affinity *affinity) {
    struct affinity first;
    if (sched_getaffinity(0, sizeof *affinity, affinity->sets) != 0) return false;
    if (sched_getaffinity(getpid(), sizeof first, first.sets) == 0)
        CPU_OR_S(sizeof first, affinity->sets, affinity->sets, first.sets);
    return true;
}

static int allowed_cpus(void) {
    struct affinity affinity;
    long count = read_affinity(&affinity) ? CPU_COUNT_S(sizeof affinity, affinity.sets) : sysconf(_SC_NPROCESSORS_ONLN);
    if (count < 1) return 1;
    return count < MAX_THREADS ? (int)count : MAX_THREADS;
}

bool choose_threads(double quota, struct thread_choice *choice, struct problem *problem) {
    choice->cores = allowed_cpus();
    if (quota < choice->cores) {
        // Rounded up, or the fraction would go unused.
        choice->cores = (int)quota + ((int)quota < quota);
        (void)snprintf(choice->reason, sizeof choice->reason, "the cgroup's quota is %g CPUs", quota);
    } else (void)snprintf(choice->reason, sizeof choice->reason, "one for each CPU that the affinity mask allows");
    choice->threads = choice->cores;

    struct word setting = read_setting("HEDDLE_THREADS");
    if (!*setting.text) return true;
    if (!parse_count(setting.text, MAX_THREADS, &choice->threads) || !choice->threads)
        return fail(problem, HD_ERROR_INVALID, "HEDDLE_THREADS is '%s'; it must be a whole number from 1 to %d",
                    setting.text, MAX_THREADS);
    (void)snprintf(choice->reason, sizeof choice->reason, "set by HEDDLE_THREADS; the default here is %d",
                   choice->cores);
    return true;
}
