// What the tests of the back end run, by the name in the first argument.
#include <dlfcn.h>
#include <heddle.h>
#include <stdio.h>
#include <string.h>

static long sum_below(long n) {
    long *x = hd_new(long, n), total = 0;
    if (!x) return -1;
    hd_for(i, n) x[i] = i;
    hd_reduce(+, total) hd_for(i, n) total += x[i];
    hd_free(x);
    return total;
}

static void sum(void) {
    const hd_device_properties *device = hd_device_info(hd_current_device());
    int lanes = hd_eval(hd_warp_size());
    printf("%s:%d %d %d %ld\n", device->backend, device->index, hd_warp_size(), lanes, sum_below(100));
}

static void long_grid(void) {
    int *x = hd_new(int, 1);
    hd_launch(5000000, 1024, hd_device_info(hd_current_device())->shared_bytes) *x = 1;
    hd_wait();
}

static void two_gpus(void) {
    int *first = hd_new(int, 1), value = 7;
    hd_copy(first, &value, 1);
    hd_use_queue(hd_queue_new(hd_device_find("hip:1")));
    int *second = hd_new(int, 1);
    hd_copy(second, first, 1);
    printf("%d\n", hd_eval(*second + hd_warp_size()));
}

// As a program that calls HIP itself.
static void beside(void) {
    void *runtime = dlopen("libamdhip64.so.6", RTLD_NOW), *stream;
    int (*set_device)(int) = dlsym(runtime, "hipSetDevice"), (*get_device)(int *) = dlsym(runtime, "hipGetDevice");
    int (*allocate)(long **, size_t) = dlsym(runtime, "hipMalloc"), device = -1;
    int (*new_stream)(void **, unsigned) = dlsym(runtime, "hipStreamCreateWithFlags");
    long *own, values[2] = {3, 4};
    allocate(&own, sizeof values);
    new_stream(&stream, 0);
    set_device(1);
    hd_queue *queue = hd_queue_wrap(hd_device_find("hip:0"), stream);
    hd_use_queue(queue);
    hd_copy(own, values, 2);
    printf("%ld", hd_eval(own[0] * own[1]));
    get_device(&device);
    printf(" %d %d %d %d\n", device, hd_space_of(own + 1) == HD_DEVICE, hd_space_of(values) == HD_HOST,
           hd_queue_native(queue) == stream);
    hd_use_queue(hd_queue_wrap(hd_device_find("hip:0"), (void *)1)); // hipStreamLegacy
    printf("%ld\n", hd_eval(own[0] + own[1]));
    fflush(stdout);
    hd_queue_wrap(hd_device_find("hip:1"), stream);
}

static void print_error(const hd_error *error, void *context) {
    (void)context;
    puts(error->message);
}

static void twice(void) {
    hd_set_error_handler(print_error, NULL);
    for (int k = 0; k < 2; k++) printf("%ld\n", sum_below(100));
}

int main(int argc, char **argv) {
    const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {
        {"sum", sum}, {"long_grid", long_grid}, {"two_gpus", two_gpus}, {"beside", beside}, {"twice", twice}};
    for (size_t k = 0; argc == 2 && k < sizeof scenarios / sizeof *scenarios; k++)
        if (strcmp(argv[1], scenarios[k].name) == 0) return scenarios[k].run(), 0;
    return 2;
}
