// The remedy names the operator that the code uses.
#include <heddle.h>
#include <math.h>

double extremes(const double *x, const int *k) {
    double by_if = 0, by_call = 0, by_choice = 0, least = 0;
    int lowest = 0;
    hd_for(i, 10) {
        if (x[i] > by_if) by_if = x[i];                  // note: hd_reduce(max, by_if)
        by_call = fmax(by_call, fabs(x[i]));             // note: hd_reduce(max, by_call)
        by_choice = x[i] > by_choice ? x[i] : by_choice; // note: hd_reduce(max, by_choice)
        least = least < x[i] ? least : x[i];             // note: hd_reduce(min, least)
        if (lowest >= k[i]) lowest = k[i];               // note: hd_reduce(min, lowest)
    }
    return by_if + by_call + by_choice + least + lowest;
}

int others(const int *k) {
    int sum = 0, product = 1, all = -1, any = 0, parity = 0, bins[4] = {0}, found = 0;
    hd_for(i, 10) {
        sum -= k[i];               // note: hd_reduce(+, sum)
        product *= k[i];           // note: hd_reduce(*, product)
        all &= k[i];               // note: hd_reduce(&, all)
        any = k[i] | any;          // note: hd_reduce(|, any)
        parity ^= k[i];            // note: hd_reduce(^, parity)
        bins[k[i]]++;              // note: hd_reduce(+, bins)
        found = found || k[i] < 0; // note: hd_reduce(|, found)
    }
    return sum + product + all + any + parity + bins[0] + found;
}

int main(void) {
    int *out = hd_new(int, 10), count = 0;
    hd_for(i, 10) out[count++] = 1; // error: count
    return count;                   // note: hd_copy_if
}
