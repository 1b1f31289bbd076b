#include "cores.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "../../ranks.h"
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

// Those that the thread could have if nobody had bound it: the kernel cuts a full mask down to the cpuset.
static int unbound_cpus(void) {
    struct affinity own, all;
    memset(&all, 0xff, sizeof all);
    if (sched_getaffinity(0, sizeof own, own.sets) != 0 || sched_setaffinity(0, sizeof all, all.sets) != 0) return 0;
    int count = sched_getaffinity(0, sizeof all, all.sets) == 0 ? CPU_COUNT_S(sizeof all, all.sets) : 0;
    sched_setaffinity(0, sizeof own, own.sets);
    return count;
}

int ranks_in_mask(int mask_cpus, int node_cpus, int local_ranks) {
    int masks = node_cpus > mask_cpus ? (node_cpus - 1) / mask_cpus + 1 : 1;
    return (local_ranks - 1) / masks + 1;
}

// A quota is taken to cover all the node's ranks.
static void share_with_ranks(double quota, struct thread_choice *choice) {
    struct rank rank = read_rank();
    if (rank.local_count == 1) return;
    int mask_cpus = allowed_cpus(), node_cpus = unbound_cpus();
    if (rank.node_cpus >= mask_cpus && rank.node_cpus < node_cpus) node_cpus = rank.node_cpus;
    int share = mask_cpus / ranks_in_mask(mask_cpus, node_cpus, rank.local_count);
    if (quota / rank.local_count < share) share = (int)(quota / rank.local_count);
    if (share < 1) share = 1;
    if (share >= choice->threads) return;
    choice->threads = share;
    (void)snprintf(choice->reason, sizeof choice->reason, "its share of %d CPUs, with %d ranks on this node",
                   choice->cores, rank.local_count);
}

bool choose_threads(double quota, struct thread_choice *choice, struct problem *problem) {
    choice->cores = allowed_cpus();
    if (quota < choice->cores) {
        // Rounded up, or the fraction would go unused.
        choice->cores = (int)quota + ((int)quota < quota);
        (void)snprintf(choice->reason, sizeof choice->reason, "the cgroup's quota is %g CPUs", quota);
    } else (void)snprintf(choice->reason, sizeof choice->reason, "one for each CPU that the affinity mask allows");
    choice->threads = choice->cores;
    share_with_ranks(quota, choice);
    int default_threads = choice->threads;

    struct word setting = read_setting("HEDDLE_THREADS");
    if (!*setting.text) return true;
    if (!parse_count(setting.text, MAX_THREADS, &choice->threads) || !choice->threads)
        return fail(problem, HD_ERROR_INVALID, "HEDDLE_THREADS is '%s'; it must be a whole number from 1 to %d",
                    setting.text, MAX_THREADS);
    (void)snprintf(choice->reason, sizeof choice->reason, "set by HEDDLE_THREADS; the default here is %d",
                   default_threads);
    return true;
}
