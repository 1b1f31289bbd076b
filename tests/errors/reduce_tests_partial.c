#include <heddle.h>

int main(void) {
    long total = 0, *out = hd_new(long, 10);
    hd_reduce(+, total) hd_for(i, 10) {
        if (total > 5) out[i] = 1; // error: total
        total += i;
    }
}
