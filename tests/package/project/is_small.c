#include <math.h>

int is_small(long n) { return log((double)n + 1) < 3.54; }
