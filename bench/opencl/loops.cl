// The loops that diverge, are mostly maths, or use atomics.
KERNEL spmv(IN(int) starts, IN(int) columns, IN(float) values, IN(float) x, OUT(float) out, long n) {
    size_t row = get_global_id(0);
    float sum = 0;
    for (int k = starts[row], end = starts[row + 1]; k < end; k++) sum += values[k] * x[columns[k]];
    out[row] = sum;
}

KERNEL nbody(IN(struct body) bodies, OUT(struct acceleration) out, long n) {
    size_t i = get_global_id(0);
    float x = bodies[i].x, y = bodies[i].y, z = bodies[i].z, sum_x = 0, sum_y = 0, sum_z = 0;
    for (long j = 0; j < n; j++) {
        float dx = bodies[j].x - x, dy = bodies[j].y - y, dz = bodies[j].z - z;
        float pull = attraction(dx, dy, dz, bodies[j].mass);
        sum_x += pull * dx;
        sum_y += pull * dy;
        sum_z += pull * dz;
    }
    out[i] = (struct acceleration){sum_x, sum_y, sum_z};
}

KERNEL mandelbrot(OUT(int) out, long n) {
    size_t x = get_global_id(0), y = get_global_id(1);
    out[y * n + x] = mandelbrot_steps(x, y, n);
}

KERNEL black_scholes(IN(float) price, IN(float) strike, IN(float) years, OUT(float) out, long n) {
    size_t i = get_global_id(0);
    out[i] = call_price(price[i], strike[i], years[i]);
}

KERNEL table_search(IN(int) keys, IN(int) table, OUT(int) out, long n) {
    size_t i = get_global_id(0);
    int key = keys[i], slot = first_slot(key), found;
    while ((found = table[slot]) != key && found != 0) slot = (slot + 1) & (TABLE_SLOTS - 1);
    out[i] = found ? slot : TABLE_SLOTS;
}

KERNEL atomic_histogram(IN(uint) values, OUT(int) out, long n) { atomic_inc(&out[values[get_global_id(0)] % BINS]); }
