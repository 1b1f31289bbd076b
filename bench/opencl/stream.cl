// BabelStream's five loops, and an empty kernel.
KERNEL stream_copy(IN(double) a, OUT(double) out, long n) {
    size_t i = get_global_id(0);
    out[i] = a[i];
}

KERNEL stream_scale(IN(double) a, OUT(double) out, long n) {
    size_t i = get_global_id(0);
    out[i] = STREAM_FACTOR * a[i];
}

KERNEL stream_add(IN(double) a, IN(double) b, OUT(double) out, long n) {
    size_t i = get_global_id(0);
    out[i] = a[i] + b[i];
}

KERNEL stream_triad(IN(double) a, IN(double) b, OUT(double) out, long n) {
    size_t i = get_global_id(0);
    out[i] = a[i] + STREAM_FACTOR * b[i];
}

// A work-group of one has a contiguous share, as suits a CPU.
kernel void stream_dot(IN(double) a, IN(double) b, OUT(double) shares, long n) {
    long share = get_global_id(0), i = n * share / get_global_size(0), end = n * (share + 1) / get_global_size(0);
    double16 sums = 0;
    for (; i + 16 <= end; i += 16) sums += vload16(0, a + i) * vload16(0, b + i);
    double sum = dot(sums.lo.lo + sums.lo.hi + sums.hi.lo + sums.hi.hi, (double4)1);
    for (; i < end; i++) sum += a[i] * b[i];
    shares[share] = sum;
}

KERNEL empty_launch(long n) {}
