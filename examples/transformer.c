// A transformer's layer norm, softmax and causal attention. A warp takes a row, and its lanes combine their parts with
// hd_warp_reduce, so any warp size will do. Each result is compared with plain loops in double.
//
//     hdcc -O2 transformer.c -o transformer && ./transformer [TOKENS]
#include <heddle.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { HEADS = 3, HEAD_WIDTH = 64, WIDTH = HEADS * HEAD_WIDTH, MOST_TOKENS = 2048, WARPS = 4 };
static const float epsilon = 1e-5f;

static long blocks_for(long rows) { return (rows + WARPS - 1) / WARPS; }
static long own_row(void) { return hd_block_idx().x * WARPS + hd_warp_idx(); }

static void layer_norm(float *out, const float *in, const float *gain, const float *bias, long rows) {
    hd_launch(blocks_for(rows), WARPS * hd_warp_size()) {
        long row = own_row();
        if (row >= rows) continue;
        const float *x = in + row * WIDTH;
        float sum = 0, squares = 0;
        for (int c = hd_lane(); c < WIDTH; c += hd_warp_size()) sum += x[c];
        float mean = hd_warp_reduce(+, sum) / WIDTH;
        for (int c = hd_lane(); c < WIDTH; c += hd_warp_size()) squares += (x[c] - mean) * (x[c] - mean);
        float scale = 1 / sqrtf(hd_warp_reduce(+, squares) / WIDTH + epsilon);
        for (int c = hd_lane(); c < WIDTH; c += hd_warp_size())
            out[row * WIDTH + c] = (x[c] - mean) * scale * gain[c] + bias[c];
    }
}

// A whole warp calls this. `out` may be `in`.
static void softmax_of_row(float *out, const float *in, long n) {
    float largest = -INFINITY, sum = 0;
    for (long c = hd_lane(); c < n; c += hd_warp_size()) largest = fmaxf(largest, in[c]);
    largest = hd_warp_reduce(max, largest);
    for (long c = hd_lane(); c < n; c += hd_warp_size()) sum += out[c] = expf(in[c] - largest);
    float scale = 1 / hd_warp_reduce(+, sum);
    for (long c = hd_lane(); c < n; c += hd_warp_size()) out[c] *= scale;
}

static void softmax(float *out, const float *in, long rows) {
    hd_launch(blocks_for(rows), WARPS * hd_warp_size()) {
        long row = own_row();
        if (row < rows) softmax_of_row(out + row * WIDTH, in + row * WIDTH, WIDTH);
    }
}

// Each token attends to itself and those before it. Its weights never leave shared memory.
static void attention(float *out, const float *queries, const float *keys, const float *values, long tokens) {
    hd_launch(hd_dim(blocks_for(tokens), HEADS), WARPS * hd_warp_size(), WARPS * tokens * sizeof(float)) {
        long token = own_row(), head = hd_block_idx().y * HEAD_WIDTH;
        if (token >= tokens) continue;
        float *weights = (float *)hd_shared_memory() + hd_warp_idx() * tokens;
        for (long other = 0; other <= token; other++) {
            float dot = 0;
            for (int c = hd_lane(); c < HEAD_WIDTH; c += hd_warp_size())
                dot += queries[token * WIDTH + head + c] * keys[other * WIDTH + head + c];
            dot = hd_warp_reduce(+, dot);
            if (hd_lane() == 0) weights[other] = dot / sqrtf(HEAD_WIDTH);
        }
        hd_warp_sync();
        softmax_of_row(weights, weights, token + 1);
        hd_warp_sync();
        for (int c = hd_lane(); c < HEAD_WIDTH; c += hd_warp_size()) {
            float sum = 0;
            for (long other = 0; other <= token; other++) sum += weights[other] * values[other * WIDTH + head + c];
            out[token * WIDTH + head + c] = sum;
        }
    }
}

// ---- The same in double, for one row ----

static void exact_layer_norm(double *out, const float *x, const float *gain, const float *bias) {
    double mean = 0, variance = 0;
    for (int c = 0; c < WIDTH; c++) mean += (double)x[c] / WIDTH;
    for (int c = 0; c < WIDTH; c++) variance += (x[c] - mean) * (x[c] - mean) / WIDTH;
    for (int c = 0; c < WIDTH; c++) out[c] = (x[c] - mean) / sqrt(variance + epsilon) * gain[c] + bias[c];
}

static void exact_softmax(double *out, const float *x) {
    double sum = 0;
    for (int c = 0; c < WIDTH; c++) sum += out[c] = exp((double)x[c]);
    for (int c = 0; c < WIDTH; c++) out[c] /= sum;
}

static void exact_attention(double *out, const float *queries, const float *keys, const float *values, long token) {
    for (int head = 0; head < WIDTH; head += HEAD_WIDTH) {
        double total = 0, sums[HEAD_WIDTH] = {0};
        for (long other = 0; other <= token; other++) {
            double dot = 0;
            for (int c = 0; c < HEAD_WIDTH; c++)
                dot += (double)queries[token * WIDTH + head + c] * keys[other * WIDTH + head + c];
            double weight = exp(dot / sqrt(HEAD_WIDTH));
            total += weight;
            for (int c = 0; c < HEAD_WIDTH; c++) sums[c] += weight * values[other * WIDTH + head + c];
        }
        for (int c = 0; c < HEAD_WIDTH; c++) out[head + c] = sums[c] / total;
    }
}

// ---- The comparison ----

typedef hd_array(float, 2) matrix;

// In unified memory, so that kernels and the plain loops read the same numbers.
static matrix random_matrix(const char *label, long rows, float low, float high) {
    static unsigned short seed[3];
    matrix m = hd_array_new(matrix, label, HD_UNIFIED, rows, WIDTH);
    for (long i = 0; i < rows * WIDTH; i++) m.data[i] = low + (high - low) * (float)erand48(seed);
    return m;
}

// Waits for `out`, and compares it with `exact`, relative to the largest value there.
static bool report(const char *name, matrix out, const double *exact) {
    hd_wait();
    double worst = 0, largest = 0;
    for (long i = 0; i < hd_array_size(out); i++) {
        double error = fabs(out.data[i] - exact[i]);
        if (error > worst || isnan(error)) worst = error;
        largest = fmax(largest, fabs(exact[i]));
    }
    bool right = worst <= 1e-5 * largest;
    printf("  %-10s largest error %.1e: %s\n", name, worst / largest, right ? "right" : "WRONG");
    return right;
}

int main(int argc, char **argv) {
    char *end = "";
    long tokens = argc > 1 ? strtol(argv[1], &end, 10) : 256;
    if (argc > 2 || *end || tokens < 1 || tokens > MOST_TOKENS) {
        fprintf(stderr, "usage: transformer [TOKENS], with 1 to %d tokens\n", MOST_TOKENS);
        return 2;
    }
    // expf of the largest x overflows, so softmax must take the maximum off first.
    hd_scoped matrix x = random_matrix("x", tokens, 60, 100), gain = random_matrix("gain", 1, 0.5f, 1.5f),
                     bias = random_matrix("bias", 1, -1, 1), queries = random_matrix("queries", tokens, -2, 2),
                     keys = random_matrix("keys", tokens, -2, 2), values = random_matrix("values", tokens, -1, 1),
                     out = hd_array_new(matrix, "out", HD_UNIFIED, tokens, WIDTH);
    static double exact[MOST_TOKENS * WIDTH];
    printf("%ld tokens with %d heads of %d, on %s\n", tokens, HEADS, HEAD_WIDTH,
           hd_device_info(hd_current_device())->name);

    for (long t = 0; t < tokens; t++) exact_layer_norm(exact + t * WIDTH, &hd_at(x, t, 0), gain.data, bias.data);
    layer_norm(out.data, x.data, gain.data, bias.data, tokens);
    bool right = report("layer norm", out, exact);

    for (long t = 0; t < tokens; t++) exact_softmax(exact + t * WIDTH, &hd_at(x, t, 0));
    softmax(out.data, x.data, tokens);
    right &= report("softmax", out, exact);

    for (long t = 0; t < tokens; t++) exact_attention(exact + t * WIDTH, queries.data, keys.data, values.data, t);
    attention(out.data, queries.data, keys.data, values.data, tokens);
    right &= report("attention", out, exact);
    return right ? 0 : 1;
}
