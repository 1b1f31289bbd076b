#include "whereabouts.h"

#include "devices.h"
#include "process.h"

struct whereabouts describe_block(const struct block *block, uintptr_t address) {
    if (!block) return (struct whereabouts){.space = HD_HOST};
    size_t offset = address - (uintptr_t)block_start(block);
    return (struct whereabouts){
        block->region->device, block->region->space, block->live, offset, block->bytes, NOWHERE};
}

struct whereabouts locate_in_pools(uintptr_t address) {
    lock(LOCK_MEMORY);
    struct whereabouts found = describe_block(block_at(address), address);
    unlock(LOCK_MEMORY);
    return found;
}

struct whereabouts locate(uintptr_t address) {
    struct whereabouts found = locate_in_pools(address);
    for (int k = 0; !found.owner && backend_table[k].name; k++) {
        const struct backend *backend = backend_table[k].backend;
        if (backend && backend->allocator && backend->allocator->find(address, &found)) break;
        int index = 0;
        hd_space space = backend && backend->recognise ? backend->recognise(address, &index) : HD_HOST;
        hd_device *owner = space == HD_HOST ? NULL : device_of(k, index);
        if (owner) found = (struct whereabouts){owner, space, true, 0, SIZE_MAX, NOWHERE};
    }
    return found;
}

bool add_origin(struct place made, struct problem *problem) {
    if (made.file && *made.file) append_to_problem(problem, ", allocated at %s:%d", made.file, made.line);
    return false;
}
