#include <heddle.h>
#include <math.h>

typedef struct {
    int value;
    long index;
} candidate;

static candidate better(candidate a, candidate b) {
    return a.value > b.value || (a.value == b.value && a.index < b.index) ? a : b;
}

int main(void) {
    bool any = false, all = true, found = false;
    hd_reduce(|, any) hd_reduce(&, all) hd_reduce(|, found) hd_for(i, 100) {
        any = any || i == 70;
        all = all && i != 3;
        if (i == 99) found = true;
    }
    candidate best = {-1, -1};
    hd_reduce_with(better, (candidate){-1, -1}, best) hd_for(i, 100) best = better(best, (candidate){(int)i % 10, i});

    // The exponent is private, and clang lays out the blocks of fpclassify in an order of its own.
    int exponent, exponents = 0, zeros = fpclassify((double)best.index) == FP_ZERO;
    hd_reduce(+, exponents) hd_reduce(+, zeros) hd_for(i, 4) {
        if (fpclassify(frexp((double)i, &exponent)) == FP_ZERO) zeros++;
        else exponents += exponent;
    }
    return !(any && !all && found && best.value == 9 && best.index == 9 && exponents == 5 && zeros == 1);
}
