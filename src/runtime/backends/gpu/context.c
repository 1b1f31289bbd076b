// A GPU's work goes to its primary context, which the vendor's libraries use too.
#include "exit.h"
#include "faults.h"
#include "operations.h"

#define GPU "%s:%d"
#define NAME_OF(gpu) (gpu)->driver->target, (gpu)->device.properties.index

static bool refuse_disabled(const struct gpu *gpu, struct problem *problem) {
    switch (gpu->state) {
    case GPU_FORKED:
        return fail(problem, HD_ERROR_DEVICE,
                    GPU " cannot be used in the child of a fork; use a queue of the cpu device, fork before the first "
                        "call of Heddle, or exec",
                    NAME_OF(gpu));
    case GPU_SHUT_DOWN:
        return fail(problem, HD_ERROR_DEVICE,
                    GPU
                    " cannot be used this late in the exit, for the %s driver has shut down; do the work before main "
                    "returns",
                    NAME_OF(gpu), gpu->driver->name);
    default: return fail(problem, HD_ERROR_DEVICE, "this work was lost to a fault: %.1900s", gpu->fault.message);
    }
}

// The first to meet a fault reports it, and the others that their work is lost.
static bool refuse_after_fault(struct gpu *gpu, driver_result result, struct problem *problem) {
    pthread_mutex_lock(&gpu->lock);
    if (gpu->state == GPU_RUNNING) {
        describe_fault(gpu, result, &gpu->fault);
        *problem = gpu->fault;
        gpu->state = GPU_FAULTED;
    } else refuse_disabled(gpu, problem);
    pthread_mutex_unlock(&gpu->lock);
    return false;
}

bool refuse(struct gpu *gpu, driver_result result, const char *task, struct problem *problem) {
    enum result_kind kind = kind_of_result(gpu->driver, result);
    if (kind == RESULT_FAULT && gpu->state != GPU_UNUSED) return refuse_after_fault(gpu, result, problem);
    if (kind == RESULT_SHUT_DOWN) {
        gpu->state = GPU_SHUT_DOWN;
        return refuse_disabled(gpu, problem);
    }
    hd_status status = kind == RESULT_NO_CODE ? HD_ERROR_NO_CODE : HD_ERROR_DEVICE;
    return fail(problem, kind == RESULT_NO_MEMORY ? HD_ERROR_OUT_OF_MEMORY : status, GPU " could not %s: %s",
                NAME_OF(gpu), task, result_in_words(gpu->driver, result).text);
}

// The context is never released.
static bool start_gpu(struct gpu *gpu, struct problem *problem) {
    driver_result result = 0;
    if (gpu->state == GPU_UNUSED) {
        pthread_mutex_lock(&gpu->lock);
        if (gpu->state == GPU_UNUSED && !(result = gpu->driver->call.retain_context(&gpu->context, gpu->handle))) {
            finish_before_driver_exits();
            gpu->state = GPU_RUNNING;
        }
        pthread_mutex_unlock(&gpu->lock);
    }
    if (result) return refuse(gpu, result, "start", problem);
    return gpu->state == GPU_RUNNING || refuse_disabled(gpu, problem);
}

// The vendor's runtime takes the current context for its current device. In a thread that has none it would pick that
// of device 0, so that one alone may stay, which saves two calls on every later visit.
static driver_result switch_to(struct gpu *gpu, struct visit *visit) {
    *visit = (struct visit){.gpu = gpu};
    driver_result result = gpu->driver->call.get_context(&visit->previous);
    if (result || visit->previous == gpu->context) return result;
    visit->restores = visit->previous || gpu->ordinal;
    return gpu->driver->call.set_context(gpu->context);
}

bool enter_gpu(struct gpu *gpu, struct visit *visit, struct problem *problem) {
    if (gpu->state != GPU_RUNNING && !start_gpu(gpu, problem)) return false;
    return succeeded(gpu, switch_to(gpu, visit), "make its context current", problem);
}

bool enter_running_gpu(struct gpu *gpu, struct visit *visit) {
    return gpu->state == GPU_RUNNING && !switch_to(gpu, visit);
}

void leave_gpu(const struct visit *visit) {
    if (visit->restores) visit->gpu->driver->call.set_context(visit->previous);
}

bool gpu_prepare(hd_device *device, struct problem *problem) {
    struct visit visit;
    if (!enter_gpu(gpu_of(device), &visit, problem)) return false;
    leave_gpu(&visit);
    return true;
}
