// Heddle beside a program's own OpenCL calls: its queues, its memory, and its exit.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "child.h"
#include "device.h"
#include "handler.h"

enum { N = 1000 };

static cl_platform_id platform;
static cl_context context;
static cl_device_id device;

static void number(int *x, int first) {
    hd_for(i, N) x[i] = first + (int)i;
}

static cl_command_queue new_queue(cl_queue_properties properties) {
    cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, properties, 0};
    return clCreateCommandQueueWithProperties(context, device, list, NULL);
}

static void the_default_queue_is_opencls(void) {
    cl_command_queue queue = hd_queue_native(hd_default_queue(hd_current_device()));
    CHECK_EQUAL(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), (void *)&context, NULL), CL_SUCCESS);
    CHECK_EQUAL(clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), (void *)&device, NULL), CL_SUCCESS);
    CHECK_EQUAL(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), (void *)&platform, NULL),
                CL_SUCCESS);
    int *x = ZEROED(int, N);
    number(x, 5);
    CHECK_EQUAL(clFinish(queue), CL_SUCCESS);
    CHECK_EQUAL(x[N - 1], N + 4);
    hd_free(x);
}

static void others_memory_and_queues_work(void) {
    __typeof__(&clDeviceMemAllocINTEL) allocate =
        (__typeof__(allocate))clGetExtensionFunctionAddressForPlatform(platform, "clDeviceMemAllocINTEL");
    int *x = allocate(context, device, NULL, N * sizeof *x, 0, NULL), copy[N];
    CHECK_EQUAL(hd_space_of(x + 7), HD_DEVICE);
    CHECK_EQUAL(hd_space_of(copy), HD_HOST);

    cl_command_queue own = new_queue(CL_QUEUE_PROFILING_ENABLE);
    hd_queue *wrapped = hd_queue_wrap(hd_current_device(), own);
    CHECK(hd_queue_native(wrapped) == own);
    hd_use_queue(wrapped);
    hd_event *start = hd_event_record();
    number(x, 9);
    hd_event *end = hd_event_record();
    hd_copy(copy, x, N);
    CHECK_EQUAL(copy[N - 1], N + 8);
    CHECK(hd_event_seconds(start, end) > 0);
    hd_event_free(start);
    hd_event_free(end);
    hd_queue_free(wrapped);
    CHECK_EQUAL(clReleaseCommandQueue(own), CL_SUCCESS);
}

static void an_unfit_queue_is_refused(cl_queue_properties properties, const char *words) {
    struct caught caught;
    catch_errors(&caught);
    CHECK(!hd_queue_wrap(hd_current_device(), new_queue(properties)));
    CHECK_CONTAINS(caught.message, words);
    CHECK(hd_wait() != HD_OK);
}

static int *late_work;

__attribute__((destructor)) static void work_after_the_driver(void) {
    if (late_work) number(late_work, 0);
}

static void exit_with_late_work(void) {
    late_work = ZEROED(int, N);
    number(late_work, 0);
}

int main(void) {
    CHECK_CONTAINS(run_in_child(exit_with_late_work).errors, "cannot be used this late in the exit");
    the_default_queue_is_opencls();
    others_memory_and_queues_work();
    an_unfit_queue_is_refused(0, "lacks CL_QUEUE_PROFILING_ENABLE");
    an_unfit_queue_is_refused(CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, "OUT_OF_ORDER");
    return verdict();
}
