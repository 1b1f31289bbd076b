// What an ISPC programmer writes in place of the kernels with barriers and shuffles.
#include "common.isph"

#define TILE 32
#define ROWS 4
#define VECTORS (2 / GANG_VECTORS)
#define PIECE 4096

task void histogram(JOB) {
    IN(unsigned int, values, 0);
    OUT(int);
    SHARE(work->n, 64);
    uniform int bins[BINS];
    foreach (bin = 0 ... BINS) bins[bin] = 0;
    for (uniform int i = first; i < end; i++) bins[values[i] % BINS]++;
    for (uniform int bin = 0; bin < BINS; bin++) atomic_add_global(&out[bin], bins[bin]);
}

export void ispc_histogram(JOB) {
    memset(work->out, 0, BINS * sizeof(uniform int));
    launch[work->compute_units] histogram(work);
}

task void transpose(JOB) {
    IN(float, a, 0);
    OUT(float);
    EXTENT;
    SHARE(n, TILE);
    for (uniform int top = first; top < end; top += TILE)
        for (uniform int left = 0; left < n; left += TILE) {
            uniform float tile[TILE * TILE];
            foreach (y = 0 ... TILE, x = 0 ... TILE) tile[y * TILE + x] = a[(top + y) * n + left + x];
            foreach (x = 0 ... TILE, y = 0 ... TILE) out[(left + x) * n + top + y] = tile[y * TILE + x];
        }
}
ENTRY(transpose)

// Tiles of the result that stay in registers, from a packed panel of b.
task void matmul(JOB) {
    IN(float, a, 0);
    IN(float, b, 1);
    OUT(float);
    EXTENT;
    SHARE(n, VECTORS * programCount);
    varying float *uniform panel = uniform new varying float[n * VECTORS];
    for (uniform int left = first; left < end; left += VECTORS * programCount) {
        for (uniform int k = 0; k < n; k++)
            for (uniform int x = 0; x < VECTORS; x++)
                panel[k * VECTORS + x] = b[k * n + left + x * programCount + programIndex];
        for (uniform int top = 0; top < n; top += ROWS) {
            float sums[ROWS][VECTORS];
            for (uniform int y = 0; y < ROWS; y++)
                for (uniform int x = 0; x < VECTORS; x++) sums[y][x] = 0;
            for (uniform int k = 0; k < n; k++) {
                for (uniform int y = 0; y < ROWS; y++) {
                    for (uniform int x = 0; x < VECTORS; x++)
                        sums[y][x] += a[(top + y) * n + k] * panel[k * VECTORS + x];
                }
            }
            for (uniform int y = 0; y < ROWS; y++)
                for (uniform int x = 0; x < VECTORS; x++)
                    out[(top + y) * n + left + x * programCount + programIndex] = sums[y][x];
        }
    }
    delete[] panel;
}
ENTRY(matmul)

task void tree_dot(JOB) {
    IN(float, a, 0);
    IN(float, b, 1);
    SHARE(work->n, 64);
    float sum = 0;
    foreach (i = first ... end) sum += a[i] * b[i];
    SCRATCH(float)[taskIndex] = reduce_add(sum);
}
SUM_ENTRY(tree_dot, float)

export void ispc_stride_dot(JOB) { ispc_tree_dot(work); }

task void shuffle_sum(JOB) {
    IN(int, values, 0);
    SHARE(work->n, 64);
    int sum = 0;
    foreach (i = first ... end) sum += values[i];
    SCRATCH(int)[taskIndex] = reduce_add(sum);
}
SUM_ENTRY(shuffle_sum, int)

task void block_scan(JOB) {
    IN(int, values, 0);
    OUT(int);
    SHARE(work->n, SCAN_LENGTH);
    for (uniform int start = first; start < end; start += SCAN_LENGTH) {
        uniform int carry = 0;
        foreach (i = start ... min(start + SCAN_LENGTH, end)) {
            int value = values[i];
            int sum = exclusive_scan_add(value) + value;
            out[i] = carry + sum;
            carry += extract(sum, programCount - 1);
        }
    }
}
ENTRY(block_scan)

task void softmax(JOB) {
    IN(float, logits, 0);
    OUT(float);
    SHARE(work->n, 1);
    for (uniform int row = first * SOFTMAX_LENGTH; row < end * SOFTMAX_LENGTH; row += SOFTMAX_LENGTH) {
        float lane_largest = logits[row], sum = 0;
        foreach (k = 0 ... SOFTMAX_LENGTH) lane_largest = max(lane_largest, logits[row + k]);
        const uniform float largest = reduce_max(lane_largest);
        foreach (k = 0 ... SOFTMAX_LENGTH) {
            float power = exp(logits[row + k] - largest);
            out[row + k] = power;
            sum += power;
        }
        const uniform float scale = 1.0f / reduce_add(sum);
        foreach (k = 0 ... SOFTMAX_LENGTH) out[row + k] *= scale;
    }
}
ENTRY(softmax)

task void compaction(JOB) {
    IN(int, values, 0);
    OUT(int);
    SHARE(work->n, PIECE);
    for (uniform int start = first; start < end; start += PIECE) {
        uniform int kept[PIECE + programCount], count = 0;
        foreach (i = start ... min(start + PIECE, end)) {
            int value = values[i];
            if (IS_KEPT((unsigned int)value)) count += packed_store_active2(&kept[count], value);
        }
        memcpy(out + atomic_add_global(SCRATCH(int), count), kept, count * sizeof(uniform int));
    }
}

export void ispc_compaction(JOB) {
    *SCRATCH(int) = 0;
    launch[work->compute_units] compaction(work);
}
