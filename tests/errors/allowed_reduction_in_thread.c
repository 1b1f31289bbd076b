#include <heddle.h>
#include <math.h>

static float least_of(float least, long n) {
    hd_reduce(min, least) hd_for(i, n) if ((float)(i + 2) < least) least = (float)(i + 2);
    return least;
}

// A minimum ignores an earlier NaN on both sides, also where the variable is itself a partial result.
int main(void) {
    double peaks[2] = {NAN, 100};
    hd_reduce(max, peaks) hd_launch(2, 3) hd_reduce(max, peaks) hd_for(k, 10) {
        if ((double)k > peaks[k % 2]) peaks[k % 2] = (double)k;
    }
    return !(least_of(NAN, 5) == 2 && hd_eval(least_of(NAN, 5)) == 2 && peaks[0] == 8 && peaks[1] == 100);
}
