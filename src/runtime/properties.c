// What a program can ask about a device.
#include <heddle/impl/primitives.h>

#include "modules.h"
#include "process.h"
#include "queues.h"

enum { USUAL_WARP_SIZE = 32 };

static int warp_size_of(const hd_device *device) {
    if (!device->unpinned_warp_size) return device->properties.warp_size;
    int pinned = pinned_warp_size();
    return pinned && pinned >= device->least_warp_size ? pinned : device->unpinned_warp_size;
}

hd_device *hd_impl_current_device(const char *file, int line) {
    hd_queue *queue = current_queue((struct place){file, line});
    return queue ? queue->device : NULL;
}

const hd_device_properties *hd_impl_device_info(const hd_device *device, const char *file, int line) {
    if (!given(device, "hd_device_info", "device", (struct place){file, line})) return NULL;
    // Written only when it changes, because other threads may be reading what an earlier call gave them.
    lock(LOCK_STATE);
    int warp_size = warp_size_of(device);
    if (device->properties.warp_size != warp_size) ((hd_device *)device)->properties.warp_size = warp_size;
    unlock(LOCK_STATE);
    return &device->properties;
}

int hd_impl_current_warp_size(void) {
    hd_queue *queue = current_queue(NOWHERE);
    // Callers divide by it, so it is positive even after an error.
    return queue ? warp_size_of(queue->device) : USUAL_WARP_SIZE;
}
