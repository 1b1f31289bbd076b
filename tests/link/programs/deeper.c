long tentative[4];
static long base;

__attribute__((constructor)) static void start(void) { base = 2, tentative[1] = 1000; }

long deeper(long x) { return base * x; }
long later(long x) { return x; }
