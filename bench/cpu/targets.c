#include "targets.h"

#include <math.h>

enum { ANY_KERNEL = LOOP | BLOCKS | SHUFFLES | EMPTY | SHORT };

const struct target targets[] = {
    {"hd_for", "OpenMP", LOOP, OPENMP, 0.95, EACH, NULL, ONLY(HEDDLE)},
    {"divergent or maths-heavy hd_for", "ISPC and Intel", INTENSE, ANY_ISPC | ANY_INTEL, 1, EACH, NULL, ONLY(HEDDLE)},
    {"hd_launch", "GPU-style", BLOCKS | SHUFFLES, GPU_STYLE, 1, EACH, NULL, ONLY(HEDDLE)},
    {"hd_launch without shuffles, in the mean", "GPU-style", BLOCKS, GPU_STYLE, 1.5, MEAN, NULL, ONLY(HEDDLE)},
    {"hd_launch with shuffles", "GPU-style", SHUFFLES, GPU_STYLE, 3, EACH, NULL, ONLY(HEDDLE)},
    {"grid-stride dot", "GPU-style", GRID_STRIDE, GPU_STYLE, 2, EACH, NULL, ONLY(HEDDLE)},
    {"barriers or shuffles", "CPU-style", BLOCKS | SHUFFLES, CPU_STYLE, 0.5, EACH, NULL, ONLY(HEDDLE)},
    {"tree reduction", "CPU-style", TREE, CPU_STYLE, 1 / 3.0, EACH, NULL, ONLY(HEDDLE)},
    {"tiled matmul", "CPU-style", TILED, CPU_STYLE, 1, EACH, NULL, ONLY(HEDDLE)},
    {"empty launch", "OpenMP", EMPTY, OPENMP, 0.5, EACH, NULL, ONLY(HEDDLE)},
    // The two times are not interleaved, so a tenth is allowed for noise. Waking a thread costs several times the loop.
    {"100 iterations", "Heddle on 1 thread", SHORT, ONLY(HEDDLE), 0.9, ONE_THREAD, NULL, ONLY(HEDDLE)},
    {"hd_count", "STL and Thrust", ALGORITHM, ONLY(STL) | THRUST, 1, EACH, &count_workload, ONLY(HEDDLE)},
    {"hd_find", "STL and Thrust", ALGORITHM, ONLY(STL) | THRUST, 1, EACH, &find_workload, ONLY(HEDDLE)},
    {"hd_sum", "STL and Thrust", ALGORITHM, ONLY(STL) | THRUST, 1, EACH, &sum_ints_workload, ONLY(HEDDLE)},
    {"hd_inclusive_scan", "STL and Thrust", ALGORITHM, ONLY(STL) | THRUST, 1.2, EACH, &scan_workload, ONLY(HEDDLE)},
    {"hd_copy_if", "STL and Thrust", ALGORITHM, ONLY(STL) | THRUST, 5, EACH, &copy_if_workload, ONLY(HEDDLE)},
    {"hd_sort", "Thrust", ALGORITHM, THRUST, 3, EACH, &sort_workload, ONLY(HEDDLE)},
    {"hd_sort", "Highway on 1 thread", ALGORITHM, ONLY(HIGHWAY), 1, EACH, &sort_workload, ONLY(HEDDLE)},
    {"opencl with 32 lanes, in the mean", "Intel, with the same warps", ANY_KERNEL, ONLY(INTEL), 0.9, MEAN, NULL,
     ONLY(HEDDLE_OPENCL)},
    {"opencl with 32 or 16 lanes, in the mean", "Intel, at any sub-group size", ANY_KERNEL, ANY_INTEL, 0.9, MEAN, NULL,
     ANY_HEDDLE_OPENCL},
};

const int target_count = G_N_ELEMENTS(targets);

bool applies(const struct target *target, const struct sheet *sheet, const struct cell *cell) {
    unsigned traits = cell->row->traits, with_own_target = TREE | TILED;
    if (target->peers == CPU_STYLE && traits & with_own_target) traits &= with_own_target;
    if (target->only && (target->only != cell->row->workload || cell->size != LARGE)) return false;
    if ((target->only || target->kind == ONE_THREAD) && sheet->setting.threads == 1) return false;
    return traits & target->traits;
}

// Every sheet has the same cells.
static double ratio_to_one_thread(const struct sheet *sheet, const struct cell *cell, const struct results *results) {
    array_foreach(const struct sheet, other, results->sheets) {
        if (other->setting.threads != 1 || !g_str_equal(other->setting.isa, sheet->setting.isa)) continue;
        const struct cell *alone = &g_array_index(other->cells, struct cell, cell - (struct cell *)sheet->cells->data);
        if (fastest(alone, ONLY(HEDDLE)) == HEDDLE && fastest(cell, ONLY(HEDDLE)) == HEDDLE)
            return alone->outcomes[HEDDLE].best / cell->outcomes[HEDDLE].best;
    }
    return NAN;
}

// Some of the sides may sit the cell out, but not all.
static bool is_right_in(const struct cell *cell, unsigned set) {
    unsigned states = 0;
    for (int side = 0; side < SIDE_COUNT; side++)
        if (set & ONLY(side) && cell->outcomes[side].state != ABSENT) states |= 1u << cell->outcomes[side].state;
    return states == 1u << RIGHT;
}

struct verdict judge(const struct target *target, const struct sheet *sheet, const struct results *results) {
    struct verdict verdict = {.worst = INFINITY};
    double logarithms = 0;
    bool is_right = true;
    array_foreach(const struct cell, cell, sheet->cells) {
        if (!applies(target, sheet, cell)) continue;
        verdict.applies = true;
        is_right &= is_right_in(cell, target->subjects);
        double speed = target->kind == ONE_THREAD ? ratio_to_one_thread(sheet, cell, results)
                                                  : ratio_of(cell, target->subjects, target->peers);
        if (isnan(speed)) continue;
        verdict.cells++;
        verdict.met += speed >= target->least;
        logarithms += log(speed);
        if (speed < verdict.worst) verdict.loser = cell;
        verdict.worst = fmin(verdict.worst, speed);
    }
    if (!verdict.cells) return verdict;
    verdict.mean = exp(logarithms / verdict.cells);
    verdict.is_met = is_right && (target->kind == MEAN ? verdict.mean : verdict.worst) >= target->least;
    return verdict;
}
