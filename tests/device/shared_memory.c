// Memory that a block shares: declared in the kernel or a callee, or sized at the launch.
#include "device.h"

enum { BLOCKS = 9 };

__attribute__((noinline)) static int from_opposite_thread(int value) {
    hd_shared int exchange[1024];
    long t = hd_thread_idx().x;
    hd_barrier();
    exchange[t] = value;
    hd_barrier();
    return exchange[hd_block_dim().x - 1 - t];
}

// Every call of a function means the same object, however often it is inlined.
static int *block_counter(void) {
    hd_shared int counter;
    return &counter;
}

static void declarations_do_not_overlap(long threads) {
    long *out = ZEROED(long, BLOCKS * threads * 4);
    hd_launch(BLOCKS, threads, threads * sizeof(short)) {
        hd_shared char tags[3];
        hd_shared _Alignas(32) double weights[1024];
        short *dynamic = hd_shared_memory();
        long t = hd_thread_idx().x, b = hd_block_idx().x, next = (t + 1) % threads, *own = out + hd_global_idx().x * 4;
        if (t == 0) {
            for (int k = 0; k < 3; k++) tags[k] = (char)(b + k);
            *block_counter() = 0;
        }
        weights[t] = (double)(b * 2000 + t);
        dynamic[t] = (short)(-t - b);
        own[0] = from_opposite_thread(from_opposite_thread((int)(t + b)) * 2) + from_opposite_thread((int)t) * 10000L;
        hd_atomic_add(block_counter(), 2);
        hd_barrier();
        own[1] = (long)weights[next] * 100 + tags[t % 3];
        own[2] = dynamic[next] + *block_counter() * 10000L;
        own[3] = (long)((uintptr_t)dynamic % 16 + (uintptr_t)weights % 32);
    }
    WAIT();
    check_context("%ld threads", threads);
    for (long k = 0; k < BLOCKS * threads; k++) {
        long t = k % threads, b = k / threads, next = (t + 1) % threads;
        CHECK_EQUAL(out[k * 4], 2 * (t + b) + (threads - 1 - t) * 10000);
        CHECK_EQUAL(out[k * 4 + 1], (b * 2000 + next) * 100 + b + t % 3);
        CHECK_EQUAL(out[k * 4 + 2], -next - b + threads * 20000);
        CHECK_EQUAL(out[k * 4 + 3], 0);
    }
    hd_free(out);
}

static void all_of_the_dynamic_memory(long bytes) {
    long wrong = 0, seen = 0, n = bytes / (long)sizeof(int);
    hd_reduce(+, wrong) hd_reduce(+, seen) hd_launch(BLOCKS, 96, bytes) {
        int *cells = hd_shared_memory(), b = (int)hd_block_idx().x;
        for (long k = hd_thread_idx().x; k < n; k += 96) cells[k] = (int)k * BLOCKS + b;
        hd_barrier();
        for (long k = n - 1 - hd_thread_idx().x; k >= 0; k -= 96) {
            wrong += cells[k] != k * BLOCKS + b;
            seen++;
        }
        wrong += hd_block_reduce(+, 1) != 96 || hd_barrier_count(true) != 96;
    }
    check_context("%ld bytes", bytes);
    CHECK_EQUAL(wrong, 0);
    CHECK_EQUAL(seen, n * BLOCKS);
}

// One pointer is to shared, private or device memory, lane by lane.
static void pointers_mix_address_spaces(void) {
    int *out = ZEROED(int, 100);
    hd_launch(1, 100) {
        hd_shared int cells[100];
        long t = hd_thread_idx().x;
        int own = 1, *p = t % 3 == 0 ? &cells[t] : t % 3 == 1 ? &own : &out[t];
        cells[t] = out[t] = 1;
        *p = 2;
        out[t] += cells[t] * 100 + own * 10;
    }
    WAIT();
    for (int t = 0; t < 100; t++) CHECK_EQUAL(out[t], ((int[]){211, 121, 112})[t % 3]);
    hd_free(out);
}

static void tiled_product(int n) {
    enum { TILE = 16 };
    float *a = ZEROED(float, n *n), *b = ZEROED(float, n *n), *c = ZEROED(float, n *n);
    for (int k = 0; k < n * n; k++) {
        a[k] = (float)(scramble(k) % 16);
        b[k] = (float)(scramble(~k) % 16);
    }
    int tiles = (n + TILE - 1) / TILE;
    hd_launch(hd_dim(tiles, tiles), hd_dim(TILE, TILE)) {
        hd_shared float left[TILE][TILE], right[TILE][TILE + 1];
        int x = (int)hd_thread_idx().x, y = (int)hd_thread_idx().y;
        int row = (int)hd_global_idx().y, column = (int)hd_global_idx().x;
        float sum = 0;
        for (int first = 0; first < n; first += TILE) {
            left[y][x] = row < n && first + x < n ? a[row * n + first + x] : 0;
            right[y][x] = first + y < n && column < n ? b[(first + y) * n + column] : 0;
            hd_barrier();
            for (int k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
            hd_barrier();
        }
        if (row < n && column < n) c[row * n + column] = sum;
    }
    WAIT();
    check_context("%d by %d", n, n);
    for (int cell = 0; cell < n * n; cell++) {
        float sum = 0;
        for (int k = 0; k < n; k++) sum += a[cell / n * n + k] * b[k * n + cell % n];
        CHECK_EQUAL(c[cell], sum);
    }
    hd_free(a);
    hd_free(b);
    hd_free(c);
}

int main(void) {
    static const long blocks[] = {1, 7, 32, 100, 1024};
    for (long k = 0; k < LENGTH(blocks); k++) declarations_do_not_overlap(blocks[k]);
    all_of_the_dynamic_memory(4);
    all_of_the_dynamic_memory(32768);
    all_of_the_dynamic_memory((long)hd_device_info(hd_current_device())->shared_bytes);
    pointers_mix_address_spaces();
    for (int n = 1; n < 70; n += 15) tiled_product(n);
    return verdict();
}
