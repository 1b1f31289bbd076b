// The task system that ISPC's launch and sync call, on OpenMP's threads.
#include <stdint.h>
#include <stdlib.h>

typedef void task(void *data, int thread, int threads, int index, int count, int x, int y, int z, int x_count,
                  int y_count, int z_count);

// A function here launches once, so its handle is its one allocation.
void *ISPCAlloc(void **handle, int64_t bytes, int32_t alignment) {
    return *handle = aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
}

void ISPCSync(void *handle) { free(handle); }

// A thread that has one task gets the same one in each launch, and finds its data in its cache. No task here reads
// threadIndex, or launches in more than one dimension.
void ISPCLaunch(void **handle, task *run, void *data, int x_count, int y_count, int z_count) {
    (void)handle;
    int count = x_count * y_count * z_count;
#pragma omp parallel for schedule(static, 1)
    for (int index = 0; index < count; index++) run(data, 0, 1, index, count, index, 0, 0, count, 1, 1);
}
