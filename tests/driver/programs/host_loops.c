// No kernels, and loops that come out differently under each -O level, or if they are not vectorised or unrolled.
static int square(int x) { return x * x; }

int sum_of_squares(const int *values, int count) {
    int sum = 0;
    for (int k = 0; k < count; k++) sum += square(values[k]);
    return sum;
}

float sum_in_order(const float *values, int count) {
    float sum = 0;
    for (int k = 0; k < count; k++) sum += values[k];
    return sum;
}

void add_four(float *restrict to, const float *restrict from) {
    to[0] += from[0], to[1] += from[1], to[2] += from[2], to[3] += from[3];
}
