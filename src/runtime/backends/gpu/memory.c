// Memory from the driver. Every device that Heddle accepts has one address space with the host.
#include "memory.h"

#include <sys/sysinfo.h>

#include "operations.h"

// The driver would promise managed memory that cannot be had, and pin memory until the process is killed.
static bool could_exist(const struct gpu *gpu, hd_space space, size_t bytes) {
    struct sysinfo system;
    if (space == HD_DEVICE || sysinfo(&system) != 0) return true;
    size_t host = system.totalram * system.mem_unit;
    return bytes < host + (space == HD_UNIFIED ? gpu->device.properties.memory_bytes : 0);
}

// Without concurrent access, the host may touch no managed memory while any kernel runs. Pinned memory has no such
// rule.
static hd_space backing_of(const struct gpu *gpu, hd_space space) {
    return space == HD_UNIFIED && !gpu->concurrent_managed_access ? HD_PINNED : space;
}

void *gpu_allocate(hd_device *device, hd_space space, size_t bytes) {
    struct gpu *gpu = gpu_of(device);
    const struct driver *driver = gpu->driver;
    struct visit visit;
    space = backing_of(gpu, space);
    if (!could_exist(gpu, space, bytes) || !enter_running_gpu(gpu, &visit)) return NULL;
    device_address address = 0;
    void *p = NULL;
    driver_result result;
    if (space == HD_PINNED) result = driver->call.allocate_pinned(&p, bytes, driver->constants.portable_and_mapped);
    else if (space == HD_DEVICE) result = driver->call.allocate(&address, bytes);
    else result = driver->call.allocate_managed(&address, bytes, driver->constants.attach_global);
    leave_gpu(&visit);
    if (result) return NULL;
    return space == HD_PINNED ? p : (void *)address;
}

void gpu_release(hd_device *device, hd_space space, void *p, size_t bytes) {
    (void)bytes;
    struct gpu *gpu = gpu_of(device);
    struct visit visit;
    if (!enter_running_gpu(gpu, &visit)) return;
    if (backing_of(gpu, space) == HD_PINNED) gpu->driver->call.release_pinned(p);
    else gpu->driver->call.release((device_address)p);
    leave_gpu(&visit);
}

// The query needs no context, and gives zeros for an address that the driver does not know.
driver_result ask_about_memory(const struct driver *driver, uintptr_t address, struct foreign_memory *memory) {
    const struct driver_constants *constants = &driver->constants;
    unsigned attributes[] = {constants->pointer.memory_type, constants->pointer.is_managed, constants->pointer.ordinal};
    unsigned type = 0, is_managed = 0;
    *memory = (struct foreign_memory){HD_HOST, 0};
    driver_result result =
        driver->call.pointer_attributes(3, attributes, (void *[]){&type, &is_managed, &memory->ordinal}, address);
    if (result) return result;
    if (is_managed) memory->space = HD_UNIFIED;
    else if (type == constants->device_memory) memory->space = HD_DEVICE;
    else if (type == constants->host_memory) memory->space = HD_PINNED;
    return 0;
}

// Memory of a GPU that was left out is given to the first, so that following it is an error and not a crash.
hd_space gpu_recognise(const struct driver *driver, uintptr_t address, int *index) {
    struct foreign_memory memory;
    if (!driver->is_bound || driver->is_forked || ask_about_memory(driver, address, &memory)) return HD_HOST;
    if (memory.space == HD_HOST || !hd_device_find(driver->target)) return HD_HOST;
    for (int k = 0; k < driver->gpu_count; k++)
        if (driver->gpus[k].ordinal == memory.ordinal) *index = k;
    return memory.space;
}
