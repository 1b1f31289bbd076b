#include "tiles.h"

enum {
    LONG_TILE_SHIFT = 7, // a tile this long hides the cost of folding it
    MOST_TILES_SHIFT = 15,
    BUSY_TILES_SHIFT = 13, // about as many warps as a large GPU holds
    SMALL_RESULT_BYTES = 64,
};

int64_t count_strips(const struct launch *launch, int64_t strip) {
    uint64_t inner = launch->kernel->dimensions - 1;
    int64_t strips = (launch->space.extent[inner] - 1) / strip + 1;
    for (uint64_t k = 0; k < inner; k++) strips *= launch->space.extent[k];
    return strips;
}

static int floor_log2(int64_t value) { return 63 - __builtin_clzll((uint64_t)value); }

static int bound_shift(const struct launch *launch, int64_t units, int shift) {
    if (shift > LONG_TILE_SHIFT) shift = LONG_TILE_SHIFT;
    if (shift < floor_log2(units) - MOST_TILES_SHIFT) shift = floor_log2(units) - MOST_TILES_SHIFT;
    if (shift < 0) shift = 0;
    // Each tile pays to set and fold 32 partial results, so a large result needs longer tiles.
    if (launch->kernel->kind == HD_KERNEL_FOR && launch->result_bytes > SMALL_RESULT_BYTES)
        while ((uint64_t)2 << shift < launch->result_bytes) shift++;
    return shift;
}

int choose_tile_shift(const struct launch *launch, int64_t units) {
    if (launch->kernel->kind == HD_KERNEL_LAUNCH && launch->kernel->flags & HD_KERNEL_ORDERED) return 0;
    return bound_shift(launch, units, floor_log2(units) / 2 - 1);
}

int choose_small_tile_shift(const struct launch *launch, int64_t units) {
    if (launch->kernel->flags & HD_KERNEL_ORDERED) return choose_tile_shift(launch, units);
    return bound_shift(launch, units, floor_log2(units) - BUSY_TILES_SHIFT);
}
