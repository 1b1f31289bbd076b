// Is linked with what the benchmark built, and runs that on the current device. With an argument, it compares so many
// kernels of heddle_kernels.h with serial loops; without, `run` with `serial_run`, which another compiler built.
#include "formulas.h"

#include <dlfcn.h>
#include <heddle.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 64, EDGE = 16, N = SIDE * SIDE };

typedef void function(struct data);

static float a[N], b[N], expected[N], found[N];
static int indices[N];

static bool is_inside(int i, int length, int dimensions) {
    for (; dimensions--; i /= length)
        if (i % length == 0 || i % length == length - 1) return false;
    return true;
}

static void axpy(int i, float copy) { expected[i] = copy * a[i] + b[i]; }
static void stencil_2d(int i, float copy) { expected[i] = is_inside(i, SIDE, 2) ? five_points(a, i, SIDE, copy) : 0; }
static void stencil_3d(int i, float copy) { expected[i] = is_inside(i, EDGE, 3) ? seven_points(a, i, EDGE, copy) : 0; }
static void sparse(int i, float copy) { expected[i] = sparse_row(a, indices, i, copy); }
static void maths(int i, float copy) { expected[i] = damped(a[i], b[i], copy); }
static void iterate(int i, float copy) { expected[i] = (float)halvings(a[i], (int)copy); }
static void histogram(int i, float copy) { expected[indices[i] % BINS] += copy; }
static void dot(int i, float copy) { expected[0] += a[i] * b[i] + copy; }
static void warp_sums(int i, float copy) { expected[i / LANES] += a[i] + copy; }

static void matmul(int i, float copy) {
    expected[i] = copy;
    for (int k = 0; k < SIDE; k++) expected[i] += a[i - i % SIDE + k] * b[k * SIDE + i % SIDE];
}

#define KIND(name) {#name, name}
static const struct {
    const char *name;
    void (*reference)(int i, float copy);
} kinds[] = {KIND(axpy),    KIND(stencil_2d), KIND(stencil_3d), KIND(sparse), KIND(maths),
             KIND(iterate), KIND(histogram),  KIND(dot),        KIND(matmul), KIND(warp_sums)};
enum { KINDS = sizeof kinds / sizeof *kinds };

static function *find_function(const char *name) {
    function *address = (function *)dlsym(dlopen(NULL, RTLD_NOW), name);
    if (!address) abort();
    return address;
}

static bool agrees(const char *name, struct data device, float tolerance) {
    hd_memset(device.out, 0, sizeof found);
    find_function(name)(device);
    hd_copy(found, device.out, N);
    for (int i = 0; i < N; i++) {
        if (fabsf(found[i] - expected[i]) <= tolerance * fabsf(expected[i])) continue;
        (void)fprintf(stderr, "%s gives %g at %d, and not %g\n", name, found[i], i, expected[i]);
        return false;
    }
    return true;
}

static bool kernel_agrees(long number, struct data device) {
    char name[64];
    long copy = number / KINDS + 1;
    (void)snprintf(name, sizeof name, "%s_%ld", kinds[number % KINDS].name, copy);
    memset(expected, 0, sizeof expected);
    for (int i = 0; i < N; i++) kinds[number % KINDS].reference(i, (float)copy);
    return agrees(name, device, 1e-5F);
}

static bool all_agree(const char *kernels, struct data device) {
    for (long number = 0; kernels && number < strtol(kernels, NULL, 10); number++)
        if (!kernel_agrees(number, device)) return false;
    if (kernels) return true;
    // Serial mode refuses any device but its own.
    unsetenv("HEDDLE_DEVICE");
    find_function("serial_run")((struct data){N, SIDE, EDGE, a, b, indices, expected});
    return agrees("run", device, 0);
}

int main(int count, char **words) {
    for (int i = 0; i < N; i++) a[i] = (float)(i * 7 % 61), b[i] = (float)(i % 5), indices[i] = i * 2731 % N;
    float *device_a = hd_new(float, N), *device_b = hd_new(float, N), *out = hd_new(float, N);
    int *device_indices = hd_new(int, N);
    hd_copy(device_a, a, N), hd_copy(device_b, b, N), hd_copy(device_indices, indices, N);
    bool is_right =
        all_agree(count > 1 ? words[1] : NULL, (struct data){N, SIDE, EDGE, device_a, device_b, device_indices, out});
    hd_free(device_a), hd_free(device_b), hd_free(device_indices), hd_free(out);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
