// What a device with the limits of an Arc A-series GPU still does. It has no doubles, and a limit on allocations.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <math.h>

#include "child.h"
#include "device.h"
#include "handler.h"

enum { N = 1000 };

static void print_floats(void) {
    static const float values[] = {0.1f, -0.0f, -0x1.8p-148f, 0x1.fffffep127f, -INFINITY, NAN};
    hd_for(i, 1)
        for (int k = 0; k < LENGTH(values); k++) printf("%a ", values[k]);
}

static cl_int ask_driver(const void *p, cl_mem_info_intel question, size_t bytes, void *answer) {
    cl_command_queue queue = hd_queue_native(hd_default_queue(hd_current_device()));
    cl_context context = NULL;
    cl_platform_id platform = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), (void *)&context, NULL);
    clGetPlatformIDs(1, &platform, NULL);
    __typeof__(&clGetMemAllocInfoINTEL) ask =
        (__typeof__(ask))clGetExtensionFunctionAddressForPlatform(platform, "clGetMemAllocInfoINTEL");
    return ask(context, p, question, bytes, answer, NULL);
}

// Host memory has no atomics, and the driver moves shared memory by whole allocations.
static void unified_blocks_are_shared_allocations_of_their_own(void) {
    void *starts[2] = {0};
    for (int k = 0; k < 2; k++) {
        int *p = hd_new_unified(int, 1);
        cl_unified_shared_memory_type_intel type = 0;
        CHECK_EQUAL(ask_driver(p, CL_MEM_ALLOC_TYPE_INTEL, sizeof type, &type), CL_SUCCESS);
        CHECK_EQUAL(type, CL_MEM_TYPE_SHARED_INTEL);
        CHECK_EQUAL(ask_driver(p, CL_MEM_ALLOC_BASE_PTR_INTEL, sizeof *starts, (void *)&starts[k]), CL_SUCCESS);
    }
    CHECK(starts[0] != starts[1]);
}

static void algorithms_need_no_doubles(void) {
    int *keys = ZEROED(int, N), *run_keys = ZEROED(int, N);
    float *x = ZEROED(float, N), *sums = ZEROED(float, N);
    hd_iota(keys, N, -5);
    hd_iota(x, N, -5);
    CHECK(hd_equal(keys, x, N));
    CHECK_EQUAL(hd_lower_bound(x, N, 0.1), 6);
    CHECK_EQUAL(hd_upper_bound(keys, N, 6.5), 12);
    for (int k = 0; k < N; k++) keys[k] = k / 10;
    CHECK_EQUAL(hd_compare(x, N, keys, N), -1);
    CHECK_EQUAL(hd_reduce_by_key(run_keys, sums, keys, x, N), N / 10);
    CHECK_EQUAL(sums[1], 95);
    CHECK_EQUAL(hd_unique(keys, N), N / 10);

    struct caught caught;
    catch_errors(&caught);
    hd_iota(x, N, 0.5);
    CHECK_EQUAL(hd_wait(), HD_ERROR_NO_CODE);
    CHECK_CONTAINS(caught.message, "cl_khr_fp64");
}

int main(void) {
    CHECK_CONTAINS(run_in_child(print_floats).output, "0x1.99999ap-4 -0x0p+0 -0x1.8p-148 0x1.fffffep+127 -inf nan ");
    CHECK(hd_malloc(8 << 20) != NULL);
    unified_blocks_are_shared_allocations_of_their_own();
    algorithms_need_no_doubles();
    return verdict();
}
