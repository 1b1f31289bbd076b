// How many threads to run.
#pragma once

#include <sched.h>

#include "../../problem.h"

enum { MAX_THREADS = 4096 };

// Larger than one cpu_set_t, which the kernel refuses on a machine of over 1,024 CPUs.
struct affinity {
    cpu_set_t sets[8];
};

// The CPUs of the process's first thread and of the caller, which OpenMP may have pinned to a single one.
bool read_affinity(struct affinity *affinity);

struct thread_choice {
    int threads;
    int cores; // how many of them can run at once
    char reason[128];
};

// How many of a node's ranks run in one rank's mask, if the launcher has spread them evenly over masks of that size.
int ranks_in_mask(int mask_cpus, int node_cpus, int local_ranks);

// Follows HEDDLE_THREADS, or else this rank's share of the affinity and of a cgroup's quota of that many CPUs.
bool choose_threads(double quota, struct thread_choice *choice, struct problem *problem);
