// Two ranges in any two spaces, of this device, the CPU or another device, and the order of the work around a call.
#include "device.h"

// Large, so that a range of few elements passes through the buffer in several pieces.
struct page {
    int number;
    char rest[(16 << 10) - sizeof(int)];
};
enum { N = 300, BINS = 3, MOST_SPACES = 6 };

struct space {
    struct page *pages;
    long *numbers, *others;
};

static struct space allocate_space(void *(*allocate)(size_t), const struct page *data) {
    struct space space = {allocate(N * sizeof *data), allocate(N * sizeof(long)), allocate(N * sizeof(long))};
    hd_copy(space.pages, data, N);
    WAIT();
    return space;
}

static void free_space(struct space space, void (*release)(void *)) {
    release(space.pages);
    release(space.numbers);
    release(space.others);
}

// No wait stands between the calls, so each must follow the one before.
static void between(struct space to, struct space from, int round) {
    hd_transform(to.numbers, from.pages, N, page, page.number + round);
    hd_iota(from.others, N, round);
    CHECK(hd_equal(to.numbers, from.others, N));
    hd_fill(from.others + N - 2, 2, 0);
    CHECK_EQUAL(hd_mismatch(to.numbers, from.others, N), N - 2);
    CHECK_EQUAL(hd_compare(from.others, N, to.numbers, N), -1);

    long result[BINS + 1], expected[] = {140, 140, 20, round + BINS};
    hd_histogram(to.numbers, BINS, from.pages, N, page, page.number / 140);
    hd_copy(result, to.numbers, BINS + 1);
    CHECK_SAME(result, expected, BINS + 1);
}

// The difference lies in the second piece, both of a buffer and of a search.
static void a_long_comparison(void) {
    enum { LONG = (1 << 19) + 100 };
    long *on_host = calloc(LONG, sizeof *on_host), *on_device = hd_new(long, LONG);
    check_context("a long comparison");
    hd_fill(on_device, LONG, 0);
    on_host[LONG - 7] = -1;
    CHECK_EQUAL(hd_mismatch(on_device, on_host, LONG), LONG - 7);
    free(on_host);
    hd_free(on_device);
}

// Of the same model, since the program may have no code for another chip.
static hd_device *another_device(void) {
    const char *model = hd_device_info(hd_current_device())->name;
    for (int k = hd_device_count() - 1; k > 0; k--) {
        const hd_device_properties *device = hd_device_info(hd_device_at(k));
        if (hd_device_at(k) != hd_current_device() && device_is(device->backend) && !strcmp(device->name, model))
            return hd_device_at(k);
    }
    return NULL;
}

int main(void) {
    static struct page data[N];
    for (int k = 0; k < N; k++) data[k].number = k;
    hd_queue *own = hd_queue_new(hd_current_device());
    hd_device *others[] = {hd_device_find("cpu"), another_device()};
    hd_use_queue(own);
    struct space spaces[MOST_SPACES] = {allocate_space(malloc, data), allocate_space(hd_malloc, data),
                                        allocate_space(hd_malloc_unified, data),
                                        allocate_space(hd_malloc_pinned, data)};
    int count = 4;
    for (int k = 0; k < 2 && others[k]; k++) {
        hd_use_queue(hd_default_queue(others[k]));
        spaces[count++] = allocate_space(hd_malloc, data);
        hd_use_queue(own);
    }

    for (int to = 0; to < count; to++)
        for (int from = 0; from < count; from++) {
            check_context("to space %d from space %d", to, from);
            between(spaces[to], spaces[from], 1 + to * count + from);
            CHECK(hd_use_queue(own) == own);
        }
    a_long_comparison();
    WAIT();
    for (int k = 0; k < count; k++) free_space(spaces[k], k ? hd_free : free);
    return verdict();
}
