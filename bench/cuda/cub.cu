// CUB's reductions. The workspace is allocated once, and the result goes straight to pinned memory, with no copy.
#include "common.cuh"

#include <cub/device/device_reduce.cuh>

// CUB keeps one value for each block, and refuses a workspace that is too small.
enum { WORKSPACE_BYTES = 1 << 20 };

static void *workspace() {
    static void *memory;
    if (!memory) CHECK(cudaMalloc(&memory, WORKSPACE_BYTES));
    return memory;
}

template <typename T> static void add_up(const T *values, int n, T *sum) {
    size_t bytes = WORKSPACE_BYTES;
    CHECK(cub::DeviceReduce::Sum(workspace(), bytes, values, sum, n));
    cuda_wait();
}

struct is_counted {
    template <typename T> __host__ __device__ int operator()(T value) const { return value == COUNTED_VALUE; }
};

template <typename T> static void count(const T *values, int n, int *found) {
    size_t bytes = WORKSPACE_BYTES;
    CHECK(
        cub::DeviceReduce::TransformReduce(workspace(), bytes, values, found, n, cuda::std::plus<>(), is_counted(), 0));
    cuda_wait();
}

void sum_to_host(const int *values, int n, int *sum) { add_up(values, n, sum); }

void sum_to_host(const float *values, int n, float *sum) { add_up(values, n, sum); }

void cuda_sum_floats(const job *job) { add_up(input<float>(job, 0), job->n, output<float>(job)); }

void cuda_sum_doubles(const job *job) { add_up(input<double>(job, 0), job->n, output<double>(job)); }

// In 64 bits, as hd_sum adds.
void cuda_sum_ints(const job *job) {
    size_t bytes = WORKSPACE_BYTES;
    CHECK(cub::DeviceReduce::Reduce(workspace(), bytes, input<int>(job, 0), output<int>(job), (int)job->n,
                                    cuda::std::plus<>(), 0L));
    cuda_wait();
}

void cuda_count(const job *job) { count(input<int>(job, 0), job->n, output<int>(job)); }

void cuda_count_bytes(const job *job) { count(input<unsigned char>(job, 0), job->n * sizeof(int), output<int>(job)); }
