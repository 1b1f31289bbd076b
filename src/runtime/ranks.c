#include "ranks.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "settings.h"

static const struct {
    const char *number, *count, *local_number, *local_count;
} launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"},
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", "MPI_LOCALNRANKS"}, // Hydra, of MPICH and Intel MPI
};

static int read_number(const char *variable, int otherwise) {
    int number;
    return parse_count(read_setting(variable).text, INT_MAX, &number) ? number : otherwise;
}

// In "2(x3),1" three nodes have two tasks each, and the fourth has one. Gives 0 if the node is not there.
static int tasks_on_node(const char *list, long node) {
    for (char *end; list && node >= 0; list = *end == ',' ? end + 1 : NULL) {
        long tasks = strtol(list, &end, 10), nodes = 1;
        if (strncmp(end, "(x", 2) == 0) {
            nodes = strtol(end + 2, &end, 10);
            end += *end == ')';
        }
        if (tasks < 1 || tasks > INT_MAX || nodes < 1) break;
        if (node < nodes) return (int)tasks;
        node -= nodes;
    }
    return 0;
}

static bool is_local(const struct rank *rank) {
    return rank->local_number >= 0 && rank->local_number < rank->local_count;
}

// Fills in what a launcher has left out.
static struct rank complete(struct rank rank) {
    if (rank.number < 0) rank.number = rank.local_number;
    if (rank.count < rank.local_count) rank.count = rank.local_count;
    if (rank.count <= rank.number) rank.count = rank.number + (rank.number < INT_MAX);
    return rank;
}

// Slurm comes last: under an mpirun, its values are those of mpirun's own daemon. A batch script has a task's variables
// too, but not a step's, and is no rank.
struct rank read_rank(void) {
    for (size_t k = 0; k < sizeof launchers / sizeof *launchers; k++) {
        struct rank rank = {read_number(launchers[k].number, -1), read_number(launchers[k].count, 0),
                            read_number(launchers[k].local_number, -1), read_number(launchers[k].local_count, 0), 0};
        if (is_local(&rank)) return complete(rank);
    }
    struct rank task = {read_number("SLURM_PROCID", -1), read_number("SLURM_STEP_NUM_TASKS", 0),
                        read_number("SLURM_LOCALID", -1),
                        tasks_on_node(getenv("SLURM_STEP_TASKS_PER_NODE"), read_number("SLURM_NODEID", 0)),
                        read_number("SLURM_CPUS_ON_NODE", 0)};
    return is_local(&task) ? complete(task) : (struct rank){.count = 1, .local_count = 1};
}
