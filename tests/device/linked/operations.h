// Functions that the test reaches only through pointers.
#pragma once

typedef long operation(long);

struct shape {
    const char *name;
    operation *area;
};

struct settings {
    long factor;
};
typedef long reader(struct settings *);

enum { LONG_TABLE = 10000, NUMBERED = 32 };

extern operation *favourite;
extern operation *const long_table[LONG_TABLE], *const numbered[NUMBERED];
extern const struct shape *const shapes[2];

long square(long x);
long twice_favourite(long x);
operation *other_twice(void);
operation *vote_counter(void);
reader *reader_of_settings(int writes);

// The variable is an output, an input, both, or neither. Some others of this type cannot run on a device.
typedef float visitor(float *variable, float x);
enum { SETS, READS, ADDS, IGNORES, SHARES_TOO_MUCH };
extern visitor *visitors[];

// Each of these does something that no device can, and its name says what.
operation *unfit_function(const char *name);
