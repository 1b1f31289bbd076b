// What a kernel may not reach is fine beside it, and behind hd_host_only.
#include <heddle.h>
#include <stdio.h>

static _Thread_local int depth;
static long factorial(long n) { return n < 2 ? 1 : n * factorial(n - 1); }

static long value(long n) {
    hd_host_only {
        long double scratch[n];
        scratch[0] = (long double)factorial(n) / 2;
        depth += fflush(stdout);
        return (long)scratch[0];
    }
    return n;
}

int main(void) { return value(4) != 12 || hd_eval(value(4)) != 4 || depth != 0; }
