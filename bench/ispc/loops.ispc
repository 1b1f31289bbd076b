// The loops that diverge, are mostly maths, or use atomics.
#include "common.isph"

task void spmv(JOB) {
    IN(int, starts, 0);
    IN(int, columns, 1);
    IN(float, values, 2);
    IN(float, x, 3);
    OUT(float);
    SHARE(work->n, 64);
    for (uniform int row = first; row < end; row++) {
        float sum = 0;
        foreach (k = starts[row] ... starts[row + 1]) sum += values[k] * x[columns[k]];
        out[row] = reduce_add(sum);
    }
}
ENTRY(spmv)

task void nbody(JOB) {
    IN(body, bodies, 0);
    OUT(acceleration);
    EXTENT;
    SHARE(n, 16);
    foreach (i = first ... end) {
        body own = bodies[i];
        acceleration sum = {0, 0, 0};
        for (uniform int j = 0; j < n; j++) {
            float dx = bodies[j].x - own.x, dy = bodies[j].y - own.y, dz = bodies[j].z - own.z;
            float pull = attraction(dx, dy, dz, bodies[j].mass);
            sum.x += pull * dx;
            sum.y += pull * dy;
            sum.z += pull * dz;
        }
        out[i] = sum;
    }
}
ENTRY(nbody)

// Rows differ in cost, so the tasks take them in turn.
task void mandelbrot(JOB) {
    OUT(int);
    EXTENT;
    for (uniform int y = taskIndex; y < n; y += taskCount)
        foreach (x = 0 ... n) out[y * n + x] = mandelbrot_steps(x, y, n);
}
ENTRY(mandelbrot)

task void black_scholes(JOB) {
    IN(float, price, 0);
    IN(float, strike, 1);
    IN(float, years, 2);
    OUT(float);
    SHARE(work->n, 64);
    foreach (i = first ... end) out[i] = call_price(price[i], strike[i], years[i]);
}
ENTRY(black_scholes)

task void table_search(JOB) {
    IN(int, keys, 0);
    IN(int, table, 1);
    OUT(int);
    SHARE(work->n, 64);
    foreach (i = first ... end) {
        int key = keys[i];
        int slot = first_slot(key);
        int found = table[slot];
        while (and(found != key, found != 0)) {
            slot = (slot + 1) & (TABLE_SLOTS - 1);
            found = table[slot];
        }
        out[i] = found != 0 ? slot : TABLE_SLOTS;
    }
}
ENTRY(table_search)

task void atomic_histogram(JOB) {
    IN(unsigned int, values, 0);
    OUT(int);
    SHARE(work->n, 64);
    foreach (i = first ... end) atomic_add_global(&out[values[i] % BINS], 1);
}

export void ispc_atomic_histogram(JOB) {
    memset(work->out, 0, BINS * sizeof(uniform int));
    launch[work->compute_units] atomic_histogram(work);
}
