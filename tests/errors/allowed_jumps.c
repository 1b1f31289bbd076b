// No jump leaves the kernel.
#include <heddle.h>

static long clamp(long x) {
    if (x > 5) return 5;
    return x;
}

int main(void) {
    long total = 0;
    hd_reduce(+, total) hd_for(i, 10) {
        for (;;) break;
        switch (i) {
        case 0: break;
        case 1: continue;
        case 2: goto last;
        default: total += clamp(i);
        }
    last:
        total += 100;
    }
    return total != 932;
}
