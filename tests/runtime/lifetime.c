// Launches before main and after it, linked to the real libraries. Names each phase in which one ran in full.
#include <heddle.h>
#include <stdio.h>
#include <stdlib.h>

#include "../../src/abi/descriptor.h"

// Names that the runtime uses inside, which must stay free for programs.
int lock = 1, report = 2, fail = 3;

static int add_units(const void *arguments, const struct hd_cpu_space *space, int64_t first, int64_t last,
                     const struct hd_cpu_scratch *scratch, void *result, struct hd_failure *failure) {
    (void)space, (void)scratch, (void)result, (void)failure;
    hd_atomic_add(*(long *const *)arguments, last - first);
    return 0;
}

static uint64_t state[HD_KERNEL_STATE_WORDS];
static const struct hd_cpu_code code = {.copies = {{.run = add_units, .strip = 1}}};
static const struct hd_image image = {"cpu", &code};
static const struct hd_kernel kernel = {.version = HD_DESCRIPTOR_VERSION,
                                        .file = __FILE__,
                                        .dimensions = 1,
                                        .argument_bytes = sizeof(long *),
                                        .image_count = 1,
                                        .images = &image,
                                        .state = state};

static void launch_in(const char *phase) {
    long *total = hd_new_unified(long, 1);
    hd_memset(total, 0, sizeof *total);
    hd_impl_launch(&kernel, &(struct hd_range){0, 1000, 1}, &total, NULL);
    if (hd_wait() == HD_OK && *total == 1000) printf("%s ", phase);
    hd_free(total);
}

static void at_exit(void) { launch_in("atexit"); }

__attribute__((constructor(101))) static void first(void) {
    if (atexit(at_exit) == 0) launch_in("constructor");
}

__attribute__((destructor(101))) static void last(void) { launch_in("destructor"); }

int main(void) { launch_in("main"); }
