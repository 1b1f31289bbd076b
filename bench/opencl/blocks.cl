// The kernels with barriers. Each is Heddle's, line for line.
BLOCK_KERNEL histogram(IN(uint) values, OUT(int) out, long n) {
    local int bins[BINS];
    int thread = get_local_id(0);
    for (int bin = thread; bin < BINS; bin += BLOCK_THREADS) bins[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (long i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&bins[values[i] % BINS]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int bin = thread; bin < BINS; bin += BLOCK_THREADS) atomic_add(&out[bin], bins[bin]);
}

__attribute__((reqd_work_group_size(32, 8, 1))) KERNEL transpose(IN(float) a, OUT(float) out, long n) {
    enum { TILE = 32, BLOCK_ROWS = 8 };
    local float tile[TILE][TILE + 1];
    size_t x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    for (int k = 0; k < TILE; k += BLOCK_ROWS) tile[y + k][x] = a[(top + y + k) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k += BLOCK_ROWS) out[(left + y + k) * n + top + x] = tile[x][y + k];
}

__attribute__((reqd_work_group_size(16, 16, 1))) KERNEL matmul(IN(float) a, IN(float) b, OUT(float) out, long n) {
    enum { TILE = 16 };
    local float a_tile[TILE][TILE], b_tile[TILE][TILE];
    size_t x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (long start = 0; start < n; start += TILE) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[row * n + column] = sum;
}

static inline void add_up_block(float own, local float *partial, OUT(float) block_sums) {
    size_t thread = get_local_id(0);
    partial[thread] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int distance = BLOCK_THREADS / 2; distance > 0; distance /= 2) {
        if (thread < distance) partial[thread] += partial[thread + distance];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (thread == 0) block_sums[get_group_id(0)] = partial[0];
}

BLOCK_KERNEL tree_dot(IN(float) a, IN(float) b, OUT(float) block_sums, long n) {
    local float partial[BLOCK_THREADS];
    long i = get_global_id(0);
    add_up_block(i < n ? a[i] * b[i] : 0, partial, block_sums);
}

BLOCK_KERNEL stride_dot(IN(float) a, IN(float) b, OUT(float) block_sums, long n) {
    local float partial[BLOCK_THREADS];
    float own = 0;
    for (long i = get_global_id(0); i < n; i += get_global_size(0)) own += a[i] * b[i];
    add_up_block(own, partial, block_sums);
}
