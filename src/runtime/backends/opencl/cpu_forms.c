// What makes kernels fast on a driver for a CPU, and would not on a GPU.
#include <stdlib.h>
#include <string.h>

#include "opencl.h"

// From the SPIR-V specification. An instruction's first word holds its length above its code.
enum { HEADER_WORDS = 5, ENTRY_POINT = 15, EXECUTION_MODE = 4 << 16 | 16, CAPABILITY = 2 << 16 | 17 };
enum { VECTOR_TYPE_HINT = 30, FOUR_FLOATS = 4 << 16 | 5, SUB_GROUP_SIZE = 35, SUB_GROUP_DISPATCH = 58 };

static uint32_t *append(uint32_t *end, const uint32_t *words, size_t count) {
    return mempcpy(end, words, count * sizeof *words);
}

// Only an execution mode can say how many work-items make a vector, and no specialisation constant can change one.
// Intel's runtime takes a hint of a vector type to mean that the kernel has vectors of its own, and makes none.
uint32_t *copy_with_vector_lanes(const struct driver_context *device, const struct hd_opencl_entry *entry,
                                 uint64_t lanes, size_t *bytes) {
    bool is_scalar = lanes == 1;
    if (!device->is_cpu || device->is_pocl_cpu || !(is_scalar || device->sub_group_sizes & lanes)) return NULL;
    const uint32_t *start = entry->spirv + HEADER_WORDS, *entry_point = start;
    while ((*entry_point & 0xffff) != ENTRY_POINT) entry_point += *entry_point >> 16;
    const uint32_t *rest = entry_point + (*entry_point >> 16);
    size_t words = entry->spirv_bytes / sizeof *entry->spirv;
    const uint32_t capability[] = {CAPABILITY, SUB_GROUP_DISPATCH};
    const uint32_t mode[] = {EXECUTION_MODE, entry_point[2], is_scalar ? VECTOR_TYPE_HINT : SUB_GROUP_SIZE,
                             is_scalar ? FOUR_FLOATS : (uint32_t)lanes};

    uint32_t *copy = malloc(entry->spirv_bytes + sizeof capability + sizeof mode);
    if (!copy) return NULL;
    uint32_t *end = append(copy, entry->spirv, HEADER_WORDS);
    if (!is_scalar) end = append(end, capability, sizeof capability / sizeof *capability);
    end = append(end, start, (size_t)(rest - start));
    end = append(end, mode, sizeof mode / sizeof *mode);
    end = append(end, rest, words - (size_t)(rest - entry->spirv));
    *bytes = (size_t)(end - copy) * sizeof *copy;
    return copy;
}

// The blocks of a plain loop may have any shape, and a CPU does better with whole rows in large ones. That made a
// stencil of 208³ 1.7 times as fast; over 1,024 work-items gained little more.
void merge_blocks(const struct driver_context *device, size_t block[3], size_t grid[3]) {
    enum { BLOCKS_PER_UNIT = 16 };
    size_t enough = BLOCKS_PER_UNIT * (size_t)device->attributes[UNITS],
           most = (size_t)device->attributes[BLOCK_THREADS];
    for (int axis = 0; axis < 2; axis++)
        while (grid[axis] > 1 && grid[0] * grid[1] * grid[2] >= 2 * enough &&
               2 * block[0] * block[1] * block[2] <= most) {
            block[axis] *= 2;
            grid[axis] = (grid[axis] + 1) / 2;
        }
}
