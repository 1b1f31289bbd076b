// One sweep of a 5-point and of a 7-point stencil.
KERNEL stencil_2d(IN(double) u, OUT(double) out, long n) {
    long i = (get_global_id(1) + 1) * n + get_global_id(0) + 1;
    out[i] = STENCIL_CENTRE * u[i] + STENCIL_NEIGHBOUR * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n]);
}

KERNEL stencil_3d(IN(double) u, OUT(double) out, long n) {
    long i = ((get_global_id(2) + 1) * n + get_global_id(1) + 1) * n + get_global_id(0) + 1;
    out[i] = STENCIL_CENTRE * u[i] +
             STENCIL_NEIGHBOUR * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n] + u[i - n * n] + u[i + n * n]);
}
