// The pool, and copies.
#include <limits.h>

#include "kernels.h"

TEST(memory_is_aligned_and_known_at_every_address) {
    void *(*const allocators[])(size_t) = {hd_malloc, hd_malloc_unified, hd_malloc_pinned};
    const hd_space spaces[] = {HD_DEVICE, HD_UNIFIED, HD_PINNED};
    for (int k = 0; k < 3; k++) {
        for (size_t bytes = 1; bytes < 20 << 20; bytes = bytes * 3 + 1) {
            char *p = allocators[k](bytes);
            assert_true(p && (uintptr_t)p % 256 == 0);
            p[0] = p[bytes - 1] = 1;
            assert_true(hd_space_of(p) == spaces[k] && hd_space_of(p + bytes - 1) == spaces[k]);
            assert_ptr_equal(hd_device_of(p + bytes - 1), hd_current_device());
            hd_free(p);
            assert_int_equal(hd_space_of(p), HD_HOST);
            assert_null(hd_device_of(p));
        }
    }
    assert_true(hd_space_of(NULL) == HD_HOST && hd_space_of(spaces) == HD_HOST);
    void *empty = hd_malloc(0);
    assert_true(empty && empty != hd_malloc(0));
    hd_free(empty);
    hd_free(NULL);
}

// Each block holds a byte of its own, which any overlap would spoil.
static void *churn(void *seed) {
    enum { SLOTS = 64 };
    unsigned char *blocks[SLOTS] = {0};
    size_t sizes[SLOTS] = {0};
    uint64_t random = (uintptr_t)seed;
    for (int round = 0; round < 1500; round++) {
        random = random * 6364136223846793005u + 1442695040888963407u;
        size_t slot = random >> 58;
        unsigned char *old = blocks[slot], byte = (unsigned char)(slot * 4 + (uintptr_t)seed);
        assert_true(!old || (old[0] == byte && memcmp(old, old + 1, sizes[slot] - 1) == 0));
        hd_free(old);
        sizes[slot] = 1 + (random >> 20) % (2u << (random >> 50) % 18);
        blocks[slot] = memset(hd_malloc(sizes[slot]), byte, sizes[slot]);
    }
    for (int slot = 0; slot < SLOTS; slot++) hd_free(blocks[slot]);
    return NULL;
}

TEST(memory_blocks_never_overlap) {
    pthread_t threads[4];
    for (uintptr_t k = 0; k < 4; k++) threads[k] = start_thread(churn, (void *)k);
    for (int k = 0; k < 4; k++) pthread_join(threads[k], NULL);
}

TEST(memory_that_cannot_be_had_is_null) {
    assert_null(hd_malloc(SIZE_MAX));
    assert_null(hd_malloc(SIZE_MAX - 300));
    assert_null(hd_malloc((size_t)1 << 46));
    assert_null(hd_new(int, -1));
    assert_null(hd_new(char, LONG_MIN));
    assert_null(hd_new_unified(double, (1L << 61) + 1));
    assert_int_equal(hd_wait(), HD_OK);
}

TEST(memory_is_reused_only_after_earlier_launches) {
    for (size_t bytes = 1000; bytes <= 1000000; bytes *= 1000) {
        void *block = hd_malloc(bytes);
        struct held_launch earlier, later;
        hold_launch(&earlier, hd_queue_new(hd_current_device()));
        hd_free(block);
        hold_launch(&later, hd_queue_new(hd_current_device()));
        for (int k = 0; k < 3; k++) assert_ptr_not_equal(hd_malloc(bytes), block);
        finish_launch(&earlier);
        assert_ptr_equal(hd_malloc(bytes), block);
        finish_launch(&later);
    }
}

TEST(memory_of_large_arrays_is_staggered) {
    unsigned offsets = 0;
    for (int k = 0; k < 8; k++) offsets |= 1u << (uintptr_t)hd_malloc(4 << 20) % 4096 / 256;
    assert_int_equal(__builtin_popcount(offsets), 8);
}

TEST(memory_kept_for_reuse_is_bounded) {
    hd_free(hd_malloc(1));
    long before = process_status("VmSize:");
    for (size_t mib = 1; mib <= 700; mib += mib / 4 + 1) hd_free(hd_malloc(mib << 20));
    assert_true(process_status("VmSize:") - before < 520 << 10);
}

static struct held_launch held;

static void *finish_later(void *unused) {
    await_count(&held.started, 2);
    pause_ms(30);
    finish_launch(&held);
    return unused;
}

UNSANITIZED_TEST(memory_kept_or_retiring_is_given_back_before_an_allocation_fails) {
    use_threads(1);
    hd_free(hd_malloc(1));
    hold_launch(&held, hd_queue_new(hd_current_device()));
    pthread_t timer = start_thread(finish_later, NULL);
    limit_growth(48 << 20);
    void *retiring = hd_malloc(28 << 20);
    assert_non_null(retiring);
    hd_free(retiring);
    held.started = 2;
    void *kept = hd_malloc(32 << 20);
    assert_true(kept && held.finished);
    pthread_join(timer, NULL);
    hd_free(kept);
    assert_non_null(hd_malloc(40 << 20));
}

TEST(memory_wrongly_freed_is_an_error) {
    catch_errors();
    char on_stack, *p = hd_new(char, 1000);
    hd_free(&on_stack);
    assert_error(HD_ERROR_INVALID, "did not come from hd_malloc");
    hd_free(p + 256);
    assert_error(HD_ERROR_INVALID, "256 bytes past the start");
    hd_free(p);
    hd_free(p);
    assert_error(HD_ERROR_INVALID, "was already freed");
    assert_ptr_not_equal(hd_malloc(1000), hd_malloc(1000));
}

TEST(memory_is_copied_and_set_exactly) {
    use_threads(3);
    for (size_t bytes = 1; bytes < 6 << 20; bytes = bytes * 11 + 3) {
        unsigned char *host = malloc(bytes + 2), *device = hd_new(unsigned char, bytes + 2);
        for (size_t k = 0; host && k < bytes; k++) host[k] = (unsigned char)(k % 251);
        hd_memset(device, 255, bytes + 2);
        assert_true(device[0] == 255 && memcmp(device, device + 1, bytes + 1) == 0);
        hd_copy(device + 1, host, bytes);
        assert_true(host && device[0] == 255 && device[bytes + 1] == 255 && memcmp(device + 1, host, bytes) == 0);
        hd_memcpy(device + 2, device + 1, bytes);
        assert_true(host && memcmp(device + 2, host, bytes) == 0);
        hd_free(device);
        free(host);
    }
}

TEST(memory_copies_check_their_ranges) {
    catch_errors();
    int host[20] = {0}, *device = hd_new(int, 10), *freed = hd_new(int, 10);
    hd_free(freed);
    hd_memcpy(NULL, NULL, 0);
    hd_memset(NULL, 0, 0);
    hd_memcpy(device, NULL, 4);
    assert_error(HD_ERROR_INVALID, "hd_memcpy: the source is NULL");
    hd_copy(device + 1, host, 10);
    assert_error(HD_ERROR_INVALID, "the destination is out of bounds: 40 bytes at offset 4 of an allocation of 40");
    hd_copy(host, freed, 1);
    assert_error(HD_ERROR_INVALID, "freed memory");
    hd_memset(device, 0, 41);
    assert_error(HD_ERROR_INVALID, "hd_memset: the destination is out of bounds");
    hd_memset(host, 0, (size_t)-4);
    assert_error(HD_ERROR_INVALID, "is the size negative?");
    hd_copy(host, device, -1);
    assert_error(HD_ERROR_INVALID, "the count is negative");
    hd_copy(host, device, LONG_MAX);
    assert_error(HD_ERROR_INVALID, "overflows");
}
