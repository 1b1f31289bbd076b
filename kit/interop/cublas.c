// Heddle's kernels and cuBLAS take turns in one stream, each on memory that the other side allocated.
// cuBLAS is too large for the kit, so this uses the machine's if it has one.
#include <cublas_v2.h>
#include <dlfcn.h>

#include "foreign.h"

enum { N = 96 };
static void *library;

// Calls a function of cuBLAS with the type that its header gives.
#define CUBLAS(name, ...) CHECK_EQUAL(((__typeof__(&name))find(#name))(__VA_ARGS__), CUBLAS_STATUS_SUCCESS)

static void *find(const char *name) {
    void *function = dlsym(library, name);
    if (function) return function;
    printf("%s\n", dlerror());
    exit(EXIT_FAILURE);
}

static void open_cublas(void) {
    const char *names[] = {"libcublas.so.13", "libcublas.so.12", "libcublas.so", "/usr/local/cuda/lib64/libcublas.so"};
    for (long k = 0; k < LENGTH(names); k++) {
        if ((library = dlopen(names[k], RTLD_NOW))) return;
        printf("%s\n", dlerror());
    }
    puts("cuBLAS is not here. To run this test, add its folder to LD_LIBRARY_PATH.");
    exit(SKIPPED);
}

// Small whole numbers, so that the product is exact. Each use has other ones, so that none passes on old contents.
static double element(long row, long column, int salt) { return (double)(scramble(row * N + column + salt) % 19) - 9; }

// A kernel fills two matrices, cuBLAS multiplies them, and a kernel changes the product, with no wait between.
static void multiply(const char *context, cublasHandle_t handle, cudaStream_t stream) {
    check_context("%s", context);
    static int uses;
    static double actual[N * N], expected[N * N];
    const double one = 1, zero = 0;
    double *a = hd_new(double, N *N), *product = hd_new(double, N *N), *b = NULL;
    CUDA(cudaMalloc((void **)&b, sizeof actual));
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        int salt = 2 * ++uses;
        delay(stream);
        CUDA(cudaMemsetAsync(b, 0, sizeof actual, stream));
        hd_for(column, N)
            hd_for(row, N) {
                a[column * N + row] = element(row, column, salt);
                b[column * N + row] = element(row, column, salt + 1);
            }
        CUBLAS(cublasDgemm_v2, handle, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &one, a, N, b, N, &zero, product, N);
        hd_for(i, N * N) b[i] = product[i] + (double)i;
        hd_copy(actual, b, N * N);

        for (long i = 0; i < N * N; i++) {
            expected[i] = (double)i;
            for (long k = 0; k < N; k++) expected[i] += element(i % N, k, salt) * element(k, i / N, salt + 1);
        }
        CHECK_SAME(actual, expected, N * N);
    }
    WAIT();
    CUDA(cudaFree(b));
    hd_free(a);
    hd_free(product);
}

int main(void) {
    start_cudart();
    open_cublas();
    cublasHandle_t handle = NULL;
    CUBLAS(cublasCreate_v2, &handle);
    if (!handle) return verdict();
    multiply("the default queue, and cuBLAS's default stream", handle, NULL);

    hd_queue *queue = hd_queue_new(hd_current_device()), *first = hd_use_queue(queue);
    CUBLAS(cublasSetStream_v2, handle, hd_queue_native(queue));
    multiply("cuBLAS in a queue's stream", handle, hd_queue_native(queue));

    cudaStream_t stream = NULL;
    CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CUBLAS(cublasSetStream_v2, handle, stream);
    hd_queue *wrapped = hd_queue_wrap(hd_current_device(), stream);
    hd_use_queue(wrapped);
    multiply("a queue over cuBLAS's stream", handle, stream);

    CUBLAS(cublasDestroy_v2, handle);
    hd_use_queue(first);
    hd_queue_free(queue);
    hd_queue_free(wrapped);
    CUDA(cudaStreamDestroy(stream));
    return verdict();
}
