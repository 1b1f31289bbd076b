// CUB's scan, selection and radix sort. The workspace is kept between calls.
#include "common.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

// Given no workspace, CUB only says how much it needs.
template <typename Call> static void with_workspace(Call call) {
    static void *memory;
    static size_t held;
    size_t bytes = 0;
    CHECK(call(nullptr, bytes));
    if (bytes > held) {
        CHECK(cudaFree(memory));
        CHECK(cudaMalloc(&memory, held = bytes));
    }
    CHECK(call(memory, bytes));
}

void cuda_scan(const job *job) {
    with_workspace([=](void *memory, size_t &bytes) {
        return cub::DeviceScan::InclusiveSum(memory, bytes, input<int>(job, 0), output<int>(job), (int)job->n);
    });
}

struct is_kept {
    __device__ bool operator()(int value) const { return IS_KEPT(value); }
};

// The count goes to pinned memory.
void cuda_copy_if(const job *job) {
    static int *count;
    if (!count) CHECK(cudaMallocHost(&count, sizeof *count));
    with_workspace([=](void *memory, size_t &bytes) {
        return cub::DeviceSelect::If(memory, bytes, input<int>(job, 0), output<int>(job), count, job->n, is_kept());
    });
    cuda_wait();
}

// CUB could sort from the input, but it gets the same copy as Heddle, and then the form that may overwrite its keys.
void cuda_sort(const job *job) {
    static int *spare;
    static long held;
    if (job->n > held) {
        CHECK(cudaFree(spare));
        CHECK(cudaMalloc(&spare, (held = job->n) * sizeof(int)));
    }
    CHECK(cudaMemcpyAsync(job->out, job->in[0], job->n * sizeof(int), cudaMemcpyDeviceToDevice));
    cub::DoubleBuffer<int> keys(output<int>(job), spare);
    with_workspace(
        [&](void *memory, size_t &bytes) { return cub::DeviceRadixSort::SortKeys(memory, bytes, keys, (int)job->n); });
    if (keys.Current() == spare)
        CHECK(cudaMemcpyAsync(job->out, spare, job->n * sizeof(int), cudaMemcpyDeviceToDevice));
}
