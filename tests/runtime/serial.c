// Serial mode, as strict C11 and as C++, with serial_other.c as a second file and no library linked.
#define HEDDLE_SERIAL 1
#include <heddle.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "serial_other.h"

static int failures, errors, error_line;
static char error_text[256];

static void check(bool holds, const char *text, int line) {
    if (!holds) printf("%s:%d: %s\n", __FILE__, line, text);
    failures += !holds;
}

#define CHECK(...) check(__VA_ARGS__, #__VA_ARGS__, __LINE__)

static void remember(const hd_error *error, void *context) {
    CHECK(hd_on_host());
    ++*(int *)context;
    error_line = error->line;
    (void)snprintf(error_text, sizeof error_text, "%s", error->message);
}

// Whether there was one error since the last call, with these words, that one wait gives.
static bool failed_with(hd_status status, const char *words) {
    bool once = errors == 1;
    errors = 0;
    return hd_wait() == status && hd_wait() == HD_OK && once && strstr(error_text, words);
}

static long larger(long a, long b) { return a > b ? a : b; }

static void loops_cover_their_ranges(void) {
    hd_region("a scope");
    hd_region_begin("a pair");
    hd_region_end();
    long total = 5, count = 0, top = -1, bound = 3;
    hd_reduce(+, total) hd_for(j, bound++) hd_for(i, 10, 20, 4) total += 100 * j + i;
    CHECK(total == 5 + 900 + 3 * 42 && bound == 4);
    hd_reduce(+, count) hd_for(i, LONG_MAX - 5, LONG_MAX, 4) count++;
    hd_reduce(+, count) hd_for(i, 2.5) count += 10;
    hd_reduce(+, count) hd_for(i, 7, 7) count += 100;
    CHECK(count == 32);
    hd_reduce_with(larger, LONG_MIN, top) hd_for(i, 10) {
        if (i > 6) continue;
        top = larger(top, i);
    }
    CHECK(top == 6);
}

static void blocks_have_one_lane(void) {
    long total = 0;
    hd_reduce(+, total) hd_launch(hd_dim(2, 3, 4), 1, 64) {
        hd_shared long slot[1];
        long *dynamic = (long *)hd_shared_memory();
        dynamic[7] = slot[0] = hd_block_idx().x + 10 * hd_global_idx().y + 100 * block_z_in_other_file();
        hd_barrier();
        total += hd_shfl_xor(dynamic[7], 1) + slot[0];
        CHECK((uintptr_t)dynamic % 16 == 0 && hd_grid_dim().y == 3 && hd_block_dim().x == 1);
        CHECK(hd_eval(hd_block_idx().y) == hd_block_idx().y && hd_ballot(7) == 1 && hd_lane() == 0);
    }
    CHECK(total == 2L * (12 + 240 + 3600));
    hd_launch(0, 1) CHECK(false);
    CHECK(hd_warp_size() == 1 && hd_eval(hd_warp_size()) == 1 && hd_eval(hd_active_mask()) == 1);
}

static void sides_keep_break_and_else(void) {
    int ran = 0;
    for (int k = 0; k < 5; k++) {
        hd_host_only if (k == 2) break;
        if (k) hd_host_only ran++;
        if (k) hd_device_only ran += 10;
        else ran += 100;
    }
    CHECK(ran == 101);
    hd_for(i, 1) CHECK(side_in_other_file() == 10);
    CHECK(side_in_other_file() == 1 && hd_eval(side_in_other_file()) == 10 && hd_on_host());
}

static void memory_is_shared_between_files(void) {
    int host[3] = {4, 5, 4}, *device = allocate_in_other_file(3), *unified = hd_new_unified(int, 3), *next = device;
    CHECK((uintptr_t)device % 256 == 0 && hd_space_of(device + 2) == HD_DEVICE);
    CHECK(hd_space_of(unified + 1) == HD_UNIFIED && hd_space_of(host) == HD_HOST);
    CHECK(hd_device_of(unified + 1) == hd_current_device() && !hd_device_of(host));
    hd_copy(next++, host, 3);
    hd_memset(unified, 0, sizeof host);
    hd_memcpy(unified, device, 2 * sizeof(int));
    CHECK(next == device + 1 && unified[1] == 5 && unified[2] == 0 && hd_count(device, 3, 4) == 2);
    CHECK(!hd_new(int, -1) && !hd_new(double, LONG_MAX) && !hd_malloc(SIZE_MAX));
    hd_copy(device + 1, host, 3);
    CHECK(failed_with(HD_ERROR_INVALID, "out of bounds"));
    hd_free(device + 1);
    CHECK(failed_with(HD_ERROR_INVALID, "hd_free"));
    void (*release)(void *) = hd_free;
    release(device);
    hd_free(unified);
    hd_free(NULL);
    hd_free(unified);
    CHECK(failed_with(HD_ERROR_INVALID, "already freed"));
}

static void queues_and_events_exist(void) {
    hd_device *device = hd_current_device();
    CHECK(hd_device_count() == 1 && device == hd_device_at(0) && device == hd_device_find(" CPU "));
    CHECK(!hd_device_at(1) && !hd_device_find("cuda") && !hd_device_find("cp"));
    CHECK(hd_device_info(device)->max_block_threads == 1 && hd_device_info(device)->memory_bytes > 0);
    hd_queue *queue = hd_queue_new(device), *first = hd_use_queue(queue);
    hd_event *start = hd_event_record(), *end = hd_event_record();
    hd_queue_after(first, end);
    hd_event_wait(end);
    CHECK(first == hd_default_queue(device) && hd_event_seconds(start, end) == -hd_event_seconds(end, start));
    hd_event_free(start);
    hd_event_free(end);
    hd_event_wait(NULL);
    hd_use_queue(first);
    CHECK(hd_wait() == HD_OK);
    hd_use_queue(queue);
    CHECK(failed_with(HD_ERROR_INVALID, "the event is NULL"));
    CHECK(hd_current_queue() == queue);
    hd_queue_free(queue);
    CHECK(hd_current_queue() == first);
}

static void mistakes_are_errors(void) {
    int line = __LINE__ + 1;
    hd_launch(1, 2) CHECK(false);
    CHECK(failed_with(HD_ERROR_INVALID, "only one thread") && error_line == line);
    hd_launch(-1, 1) CHECK(false);
    CHECK(failed_with(HD_ERROR_INVALID, "negative"));
    hd_for(i, 0, 5, 0) CHECK(false);
    CHECK(failed_with(HD_ERROR_INVALID, "step"));
    hd_for(j, 3)
        hd_for(i, 5, 0, -1) CHECK(false);
    CHECK(errors == 1 && hd_wait() != HD_OK);
    errors = 0;
    (void)block_z_in_other_file();
    CHECK(failed_with(HD_ERROR_INVALID, "hd_block_idx was called in host code"));
    long no_elements = -1;
    CHECK(hd_eval(hd_count(&line, no_elements, 0) + 7) == 0);
    CHECK(failed_with(HD_ERROR_KERNEL, "negative"));
    CHECK(hd_eval(7) == 7);
}

// With an argument, it keeps the default handler.
int main(int argc, char **argv) {
    (void)argv;
    if (argc > 1)
        hd_launch(1, 2) CHECK(false);
    hd_set_error_handler(remember, &errors);
    loops_cover_their_ranges();
    blocks_have_one_lane();
    sides_keep_break_and_else();
    memory_is_shared_between_files();
    queues_and_events_exist();
    mistakes_are_errors();
    return failures || errors;
}
