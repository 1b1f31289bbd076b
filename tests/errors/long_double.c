#include <heddle.h>

static double third(double x) {
    return (double)(x / 3.0L); // error: long double
}

int main(void) {
    double *out = hd_new(double, 10);
    hd_for(i, 10) out[i] = third((double)i); // note: third
}
