// This process's place in a parallel job, which its launcher leaves in the environment. No MPI library is involved.
#pragma once

struct rank {
    int number, count;             // in the whole job
    int local_number, local_count; // on this node
    int node_cpus;                 // that the job has on this node, or 0 if the launcher does not say
};

// Without a launcher, or if its values make no sense, rank 0 of 1.
struct rank read_rank(void);
