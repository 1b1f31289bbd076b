// Every thread of a grid runs once and knows its place, whether the block's shape is a constant or not.
#include "device.h"

struct place {
    hd_dim3 thread, block, global, block_dim, grid_dim;
    long lane, warp, visits;
    hd_mask active;
};

static long volume(hd_dim3 extent) { return extent.x * extent.y * extent.z; }
static long flatten(hd_dim3 at, hd_dim3 extent) { return (at.z * extent.y + at.y) * extent.x + at.x; }
static hd_dim3 unflatten(long k, hd_dim3 extent) {
    return (hd_dim3){k % extent.x, k / extent.x % extent.y, k / extent.x / extent.y};
}

static void record(struct place *places) {
    struct place *own = places + flatten(hd_block_idx(), hd_grid_dim()) * volume(hd_block_dim()) +
                        flatten(hd_thread_idx(), hd_block_dim());
    *own = (struct place){hd_thread_idx(), hd_block_idx(), hd_global_idx(), hd_block_dim(),  hd_grid_dim(),
                          hd_lane(),       hd_warp_idx(),  own->visits + 1, hd_active_mask()};
}

static void check_places(struct place *places, hd_dim3 grid, hd_dim3 block) {
    WAIT();
    check_context("grid %ldx%ldx%ld of %ldx%ldx%ld", grid.x, grid.y, grid.z, block.x, block.y, block.z);
    long threads = volume(block), total = volume(grid) * threads, width = hd_warp_size();
    for (long k = 0; k < total; k++) {
        long t = k % threads, rest = threads - t / width * width, lanes = rest < width ? rest : width;
        hd_dim3 in = unflatten(t, block), of = unflatten(k / threads, grid);
        hd_dim3 global = {of.x * block.x + in.x, of.y * block.y + in.y, of.z * block.z + in.z};
        struct place expected = {in, of, global, block, grid, t % width, t / width, 1, ~(hd_mask)0 >> (64 - lanes)};
        CHECK_SAME((long *)&places[k], (long *)&expected, sizeof expected / sizeof(long));
    }
    CHECK_EQUAL(places[total].visits, 0);
    memset(places, 0, total * sizeof *places);
}

static void launch(struct place *places, hd_dim3 grid, hd_dim3 block) {
    hd_launch(grid, block) record(places);
    check_places(places, grid, block);
}

static void constant_shapes(struct place *places) {
    hd_launch(hd_dim(3, 2), hd_dim(16, 16)) record(places);
    check_places(places, hd_dim(3, 2, 1), hd_dim(16, 16, 1));
    hd_launch(hd_dim(2, 2, 2), hd_dim(8, 8)) record(places);
    check_places(places, hd_dim(2, 2, 2), hd_dim(8, 8, 1));
    hd_launch(hd_dim(1, 3), hd_dim(7, 3, 2)) record(places);
    check_places(places, hd_dim(1, 3, 1), hd_dim(7, 3, 2));
    hd_launch(2, hd_dim(32, 4)) record(places);
    check_places(places, hd_dim(2, 1, 1), hd_dim(32, 4, 1));
    hd_launch(3, 100) record(places);
    check_places(places, hd_dim(3, 1, 1), hd_dim(100, 1, 1));
}

static void arguments_are_evaluated_once(struct place *places) {
    int x = 2, y = 3, threads = 5, bytes = 0;
    hd_launch(hd_dim(x++, y++), threads++, bytes++) record(places);
    check_places(places, hd_dim(2, 3, 1), hd_dim(5, 1, 1));
    CHECK(x == 3 && y == 4 && threads == 6 && bytes == 1);
}

int main(void) {
    static const hd_dim3 grids[] = {{1, 1, 1}, {5, 1, 1}, {2, 3, 4}, {0, 1, 1}, {3, 0, 2}};
    static const hd_dim3 blocks[] = {{1, 1, 1},    {31, 1, 1}, {33, 1, 1}, {1024, 1, 1}, {16, 16, 1},
                                     {8, 8, 1},    {7, 3, 2},  {32, 4, 1}, {48, 3, 1},   {1, 100, 1},
                                     {1, 1, 1024}, {2, 2, 9},  {64, 2, 2}, {4, 4, 4}};
    struct place *places = ZEROED(struct place, 70001);
    for (long g = 0; g < LENGTH(grids); g++)
        for (long b = 0; b < LENGTH(blocks); b++) launch(places, grids[g], blocks[b]);
    // Beyond what CUDA's own grid allows in y and z.
    launch(places, hd_dim(1, 70000, 1), hd_dim(1, 1, 1));
    launch(places, hd_dim(1, 1, 70000), hd_dim(1, 1, 1));
    constant_shapes(places);
    arguments_are_evaluated_once(places);
    hd_free(places);
    return verdict();
}
