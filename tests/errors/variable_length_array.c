#include <heddle.h>

static long last_of(long n) {
    long scratch[n]; // error: variable-length
    for (long k = 0; k < n; k++) scratch[k] = k;
    return scratch[n - 1];
}

int main(void) {
    long *out = hd_new(long, 10);
    hd_for(i, 10) out[i] = last_of(i + 1); // note: last_of
}
