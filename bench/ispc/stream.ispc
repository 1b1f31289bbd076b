// BabelStream's five loops, the stencils, and an empty launch.
#include "common.isph"

task void stream_copy(JOB) {
    IN(double, a, 0);
    OUT(double);
    SHARE(work->n, 64);
    foreach (i = first ... end) out[i] = a[i];
}
ENTRY(stream_copy)

task void stream_scale(JOB) {
    IN(double, a, 0);
    OUT(double);
    SHARE(work->n, 64);
    foreach (i = first ... end) out[i] = STREAM_FACTOR * a[i];
}
ENTRY(stream_scale)

task void stream_add(JOB) {
    IN(double, a, 0);
    IN(double, b, 1);
    OUT(double);
    SHARE(work->n, 64);
    foreach (i = first ... end) out[i] = a[i] + b[i];
}
ENTRY(stream_add)

task void stream_triad(JOB) {
    IN(double, a, 0);
    IN(double, b, 1);
    OUT(double);
    SHARE(work->n, 64);
    foreach (i = first ... end) out[i] = a[i] + STREAM_FACTOR * b[i];
}
ENTRY(stream_triad)

task void stream_dot(JOB) {
    IN(double, a, 0);
    IN(double, b, 1);
    SHARE(work->n, 64);
    double sum = 0;
    foreach (i = first ... end) sum += a[i] * b[i];
    SCRATCH(double)[taskIndex] = reduce_add(sum);
}
SUM_ENTRY(stream_dot, double)

task void stencil_2d(JOB) {
    IN(double, u, 0);
    OUT(double);
    EXTENT;
    SHARE(n - 2, 1);
    for (uniform int y = first + 1; y <= end; y++)
        foreach (i = y * n + 1 ... y * n + n - 1)
            out[i] = STENCIL_CENTRE * u[i] + STENCIL_NEIGHBOUR * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n]);
}
ENTRY(stencil_2d)

task void stencil_3d(JOB) {
    IN(double, u, 0);
    OUT(double);
    EXTENT;
    SHARE(n - 2, 1);
    for (uniform int z = first + 1; z <= end; z++)
        for (uniform int y = 1; y < n - 1; y++) {
            const uniform int row = (z * n + y) * n;
            foreach (i = row + 1 ... row + n - 1)
                out[i] = STENCIL_CENTRE * u[i] +
                         STENCIL_NEIGHBOUR * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n] + u[i - n * n] + u[i + n * n]);
        }
}
ENTRY(stencil_3d)

export void ispc_stencil_arrays(JOB) { ispc_stencil_3d(work); }

task void empty_launch(JOB) {}
ENTRY(empty_launch)
