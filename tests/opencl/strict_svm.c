// Holds a program to the rules of shared virtual memory, which a driver for CPUs has no need of.
//
// Every allocation of a context must be declared to its kernels, and none freed under one. On a device that is only
// coarse-grained, an allocation's pages can be touched only while a command runs, so each is finished before its call
// returns. The program allocates and launches in one thread.
#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>

#include "disguise.h"

enum { PAGE = 4096, PROMISED_ALIGNMENT = 128, MOST = 4096 };

static struct allocation {
    cl_context context;
    char *whole, *pages;
    size_t page_bytes;
    uint64_t made; // the value of `changes`
    cl_event last_kernel;
} allocations[MOST];

static struct declaration {
    cl_kernel kernel;
    uint64_t when; // the value of `changes`
} declarations[MOST];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t count;
static uint64_t changes;
static cl_device_svm_capabilities has;

#define each_allocation(one) for (struct allocation *one = allocations; one < allocations + count; one++)

static bool guards_pages(void) { return !(has & CL_DEVICE_SVM_FINE_GRAIN_BUFFER); }

static void protect(const struct allocation *allocation, int access) {
    require(!guards_pages() || !mprotect(allocation->pages, allocation->page_bytes, access), "mprotect works");
}

static struct allocation *holder_of(const void *p) {
    each_allocation(one) if ((uintptr_t)p - (uintptr_t)one->pages < one->page_bytes) return one;
    return NULL;
}

static void *allocate(cl_context context, cl_svm_mem_flags flags, size_t bytes, cl_uint alignment) {
    require(alignment <= PROMISED_ALIGNMENT, "an alignment is at most that of long16");
    if ((flags & CL_MEM_SVM_FINE_GRAIN_BUFFER && !(has & CL_DEVICE_SVM_FINE_GRAIN_BUFFER)) ||
        (flags & CL_MEM_SVM_ATOMICS && !(has & CL_DEVICE_SVM_ATOMICS)))
        return NULL;
    size_t page_bytes = (PROMISED_ALIGNMENT + bytes + PAGE - 1) / PAGE * PAGE;
    char *whole = real->clSVMAlloc(context, flags, page_bytes + PAGE, 0), *pages = whole + (-(uintptr_t)whole % PAGE);
    if (!whole) return NULL;
    pthread_mutex_lock(&lock);
    require(count < MOST, "a test has few allocations");
    allocations[count] = (struct allocation){context, whole, pages, page_bytes, ++changes, NULL};
    protect(&allocations[count++], PROT_NONE);
    pthread_mutex_unlock(&lock);
    return pages + PROMISED_ALIGNMENT;
}

static void release(cl_context context, void *p) {
    pthread_mutex_lock(&lock);
    struct allocation *allocation = holder_of(p);
    require(allocation && allocation->context == context && p == allocation->pages + PROMISED_ALIGNMENT,
            "clSVMFree takes what clSVMAlloc gave");
    cl_int status = CL_COMPLETE;
    if (allocation->last_kernel) {
        real->clGetEventInfo(allocation->last_kernel, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
        real->clReleaseEvent(allocation->last_kernel);
    }
    require(status == CL_COMPLETE, "memory is not freed under a kernel that it was declared to");
    protect(allocation, PROT_READ | PROT_WRITE);
    real->clSVMFree(context, allocation->whole);
    *allocation = allocations[--count];
    changes++;
    pthread_mutex_unlock(&lock);
}

static struct declaration *declaration_to(cl_kernel kernel) {
    struct declaration *found = declarations;
    while (found->kernel && found->kernel != kernel) require(++found < declarations + MOST, "a test has few kernels");
    found->kernel = kernel;
    return found;
}

static cl_context context_of(cl_kernel kernel) {
    cl_context context = NULL;
    real->clGetKernelInfo(kernel, CL_KERNEL_CONTEXT, sizeof(cl_context), (void *)&context, NULL);
    return context;
}

static cl_int declare(cl_kernel kernel, cl_kernel_exec_info what, size_t bytes, const void *value) {
    require(what == CL_KERNEL_EXEC_INFO_SVM_PTRS, "a device without unified shared memory is not told of it");
    pthread_mutex_lock(&lock);
    struct declaration *declaration = declaration_to(kernel);
    void *const *pointers = (void *const *)value;
    size_t pointer_count = bytes / sizeof *pointers;
    for (size_t k = 0; k < pointer_count; k++)
        require(holder_of(pointers[k]) && holder_of(pointers[k])->context == context_of(kernel),
                "only live allocations of a kernel's context are declared to it");
    require(declaration->when != changes, "nothing is declared again unless the allocations have changed");
    declaration->when = changes;
    each_allocation(one) {
        size_t k = 0;
        while (k < pointer_count && holder_of(pointers[k]) != one) k++;
        require(k < pointer_count || one->context != context_of(kernel), "every allocation is declared");
    }
    pthread_mutex_unlock(&lock);
    return real->clSetKernelExecInfo(kernel, what, bytes, value);
}

static void begin_command(void) {
    pthread_mutex_lock(&lock);
    each_allocation(one) protect(one, PROT_READ | PROT_WRITE);
}

static cl_int end_command(cl_command_queue queue, cl_int result) {
    if (guards_pages()) real->clFinish(queue);
    each_allocation(one) protect(one, PROT_NONE);
    pthread_mutex_unlock(&lock);
    return result;
}

static cl_int run(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset, const size_t *all,
                  const size_t *group, cl_uint waits, const cl_event *wait_list, cl_event *event) {
    cl_event own = NULL;
    require(!event, "no event of a kernel is asked for");
    begin_command();
    cl_int result = real->clEnqueueNDRangeKernel(queue, kernel, axes, offset, all, group, waits, wait_list, &own);
    each_allocation(one) {
        if (result || one->context != context_of(kernel)) continue;
        require(one->made <= declaration_to(kernel)->when, "a kernel is told of each new allocation");
        if (one->last_kernel) real->clReleaseEvent(one->last_kernel);
        real->clRetainEvent(one->last_kernel = own);
    }
    if (own) real->clReleaseEvent(own);
    return end_command(queue, result);
}

static cl_int copy(cl_command_queue queue, cl_bool blocks, void *to, const void *from, size_t bytes, cl_uint waits,
                   const cl_event *wait_list, cl_event *event) {
    begin_command();
    return end_command(queue, real->clEnqueueSVMMemcpy(queue, blocks, to, from, bytes, waits, wait_list, event));
}

static cl_int fill(cl_command_queue queue, void *to, const void *pattern, size_t pattern_bytes, size_t bytes,
                   cl_uint waits, const cl_event *wait_list, cl_event *event) {
    begin_command();
    require(holder_of(to), "only shared virtual memory is filled");
    return end_command(queue,
                       real->clEnqueueSVMMemFill(queue, to, pattern, pattern_bytes, bytes, waits, wait_list, event));
}

void be_strict_about_svm(cl_icd_dispatch *layer, cl_device_svm_capabilities capabilities) {
    has = capabilities;
    layer->clSVMAlloc = allocate;
    layer->clSVMFree = release;
    layer->clSetKernelExecInfo = declare;
    layer->clEnqueueNDRangeKernel = run;
    layer->clEnqueueSVMMemcpy = copy;
    layer->clEnqueueSVMMemFill = fill;
}
