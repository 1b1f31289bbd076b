#ifndef FACTOR
#define FACTOR 1
#endif

static long factor;

__attribute__((constructor)) static void start(void) { factor = FACTOR; }

static long by_variable(long x) { return x * factor; }
static long by_constant(long x) { return x * FACTOR; }

long (*const steps[2])(long) = {by_variable, by_constant};
