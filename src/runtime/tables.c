#include "tables.h"

#include <stdlib.h>
#include <string.h>

#include "process.h"
#include "queues.h"

struct copy {
    const struct hd_tables *tables;
    const hd_device *device;
    void *memory;
    struct copy *next;
};

const char tables_origin[] = "the const tables of a kernel at line";

static struct copy *copies;

static int by_address(const void *a, const void *b) {
    uint64_t x = ((const struct hd_search_entry *)a)->address, y = ((const struct hd_search_entry *)b)->address;
    return (x > y) - (x < y);
}

static void relocate(const struct hd_tables *tables, char *image, uintptr_t base) {
    memcpy(image, tables->image, tables->bytes);
    for (uint64_t k = 0; k < tables->link_count; k++) {
        uintptr_t word;
        memcpy(&word, image + tables->links[k], sizeof word);
        word += base;
        memcpy(image + tables->links[k], &word, sizeof word);
    }
    for (uint64_t k = 0; k < tables->search_count; k++)
        qsort(image + tables->searches[k].offset, tables->searches[k].count, sizeof(struct hd_search_entry),
              by_address);
}

static void *find_copy(const struct hd_tables *tables, const hd_device *device) {
    lock(LOCK_STATE);
    const struct copy *copy = copies;
    while (copy && (copy->tables != tables || copy->device != device)) copy = copy->next;
    void *memory = copy ? copy->memory : NULL;
    unlock(LOCK_STATE);
    return memory;
}

// Any queue may use the copy next. Two threads that come at once make one each.
static void *make_copy(hd_queue *queue, const struct hd_kernel *kernel, struct problem *problem) {
    const struct hd_tables *tables = kernel->tables;
    struct copy *copy = malloc(sizeof *copy);
    char *image = malloc(tables->bytes);
    void *memory = hd_impl_malloc(tables->bytes, HD_DEVICE, tables_origin, (int)kernel->line);
    bool is_made = copy && image && memory;
    if (is_made) relocate(tables, image, (uintptr_t)memory);
    else fail(problem, HD_ERROR_OUT_OF_MEMORY, "out of memory for this kernel's const tables");
    is_made = is_made && queue->device->backend->copy(queue->stream, memory, image, tables->bytes, problem);
    if (is_made) wait_for(queue, (struct place){kernel->file, (int)kernel->line});
    free(image);
    if (!is_made) {
        hd_free(memory);
        free(copy);
        return NULL;
    }
    lock(LOCK_STATE);
    *copy = (struct copy){tables, queue->device, memory, copies};
    copies = copy;
    unlock(LOCK_STATE);
    return memory;
}

bool supply_tables(hd_queue *queue, const struct launch *launch, struct problem *problem) {
    void *memory = find_copy(launch->kernel->tables, queue->device);
    if (!memory) memory = make_copy(queue, launch->kernel, problem);
    memcpy((char *)launch->arguments + launch->kernel->tables_argument, (const void *)&memory, sizeof memory);
    return memory;
}

void forget_tables(const struct hd_tables *tables) {
    for (;;) {
        lock(LOCK_STATE);
        struct copy **link = &copies;
        while (*link && (*link)->tables != tables) link = &(*link)->next;
        struct copy *copy = *link;
        if (copy) *link = copy->next;
        unlock(LOCK_STATE);
        if (!copy) return;
        hd_free(copy->memory);
        free(copy);
    }
}
