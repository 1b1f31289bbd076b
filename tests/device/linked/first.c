#include <heddle.h>
#include <stdio.h>

#include "model.h"

static const struct material water = {"water", 1000}, iron = {"iron", 7874};
const struct material *const materials[2] = {&water, &iron};
const int large[LARGE] = {1, [LARGE / 2] = 2, [LARGE - 1] = 3};
int weights[5] = {1, 2, 3, 4, 5};
double gravity = 10;
long visits;

static long offset = 100;
static long helper(long x) { return x + offset; }

extern inline long cube(long x);

void set_bias(long bias) { offset = bias; }
long first_view(long x) { return helper(x); }
long by_way_of_main(long x) { return in_main(x) + 1; }
double weight_of(int material, double volume) { return materials[material]->density * volume * gravity; }
void split(double x, double *whole) { *whole = (double)(long)x; }
void count_visit(long amount) { visits += amount; }
long larger(long a, long b) { return a > b ? a : b; }

long on_either_side(long x) {
    hd_host_only fclose(fopen("/dev/null", "r"));
    hd_device_only return on_device_alone(x);
    return -x;
}

__attribute__((weak)) long overridden(void) { return 1; }
__attribute__((weak)) long not_overridden(void) { return 3; }
