// What the files of this test share. Nothing here is marked for a device.
#pragma once

struct material {
    const char *name;
    double density;
};

struct polynomial {
    int degree;
    long coefficients[];
};

enum { LARGE = 20000 };

extern double gravity;
extern long visits;
extern int weights[];
extern const int large[LARGE];
extern const struct material *const materials[2];
extern const struct polynomial cubic;

double weight_of(int material, double volume);
void set_bias(long bias);
long first_view(long x);
long second_view(long x);
long by_way_of_main(long x);
long in_main(long x);
void split(double x, double *whole);
void count_visit(long amount);
long evaluate(const struct polynomial *polynomial, long x);
long on_either_side(long x);
long on_device_alone(long x);
void fill_row(long *row, long count, long value);
long sum_over_block(long value);
long rounds_with_company(long rounds);
long overridden(void);
long not_overridden(void);
long larger(long a, long b);

inline long cube(long x) { return x * x * x; }
