#include "faults.h"

#include <inttypes.h>
#include <string.h>

#include "../../modules.h"
#include "../../process.h"
#include "../../whereabouts.h"
#include "memory.h"
#include "stream.h"

enum { MOST_NAMED = 8 };

struct suspicion {
    const struct hd_kernel *kernel;
    const char *variable, *flaw;
};

struct inquiry {
    const struct gpu *gpu;
    const struct hd_kernel *kernels[MOST_NAMED];
    struct suspicion suspicions[MOST_NAMED];
    int kernel_count, suspicion_count;
    bool is_incomplete;
};

// What is wrong with following the pointer, or NULL. One just past the end of an allocation is fine.
static const char *flaw_of(const struct gpu *gpu, uintptr_t address) {
    if (!address) return "is NULL";
    struct whereabouts found = describe_block(block_at(address), address);
    if (!found.live && describe_block(block_at(address - 1), address - 1).live) return NULL;
    if (!found.owner) {
        struct foreign_memory foreign;
        if (ask_about_memory(gpu->driver, address, &foreign)) return "points at host memory, or at none of Heddle's";
        return foreign.space == HD_HOST ? "points at host memory" : NULL;
    }
    if (found.owner->backend != gpu->device.backend) return "points at host memory, allocated for another device";
    if (found.space == HD_DEVICE && found.owner != &gpu->device) return "points at another GPU's memory";
    return found.live ? NULL : "points at memory that has been freed";
}

static void add_kernel(struct inquiry *inquiry, const struct hd_kernel *kernel) {
    for (int k = 0; k < inquiry->kernel_count; k++)
        if (inquiry->kernels[k] == kernel) return;
    if (inquiry->kernel_count < MOST_NAMED) inquiry->kernels[inquiry->kernel_count++] = kernel;
    else inquiry->is_incomplete = true;
}

// Host memory goes first: a null or freed pointer is often one that the kernel did not follow.
static void add_suspicion(struct inquiry *inquiry, struct suspicion suspicion) {
    struct suspicion *list = inquiry->suspicions;
    for (int k = 0; k < inquiry->suspicion_count; k++)
        if (memcmp(&list[k], &suspicion, sizeof suspicion) == 0) return;
    int place = strstr(suspicion.flaw, "host") ? 0 : inquiry->suspicion_count;
    while (place < inquiry->suspicion_count && strstr(list[place].flaw, "host")) place++;
    if (place == MOST_NAMED) return;
    if (inquiry->suspicion_count < MOST_NAMED) inquiry->suspicion_count++;
    memmove(list + place + 1, list + place, (size_t)(inquiry->suspicion_count - 1 - place) * sizeof *list);
    list[place] = suspicion;
}

static void examine(struct inquiry *inquiry, const struct history *history) {
    inquiry->is_incomplete |= history->count > KEPT_LAUNCHES;
    for (uint64_t launch = 0; launch < kept_launches(history); launch++) {
        const struct past_launch *past = &history->launches[launch];
        const struct hd_kernel *kernel = past->kernel;
        const struct hd_gpu_code *code = code_for(kernel, inquiry->gpu->driver->target);
        add_kernel(inquiry, kernel);
        for (uint64_t k = 0; k < code->pointer_count && k < KEPT_POINTERS; k++) {
            const char *flaw = flaw_of(inquiry->gpu, past->pointers[k]);
            if (flaw) add_suspicion(inquiry, (struct suspicion){kernel, code->pointers[k].variable, flaw});
        }
    }
}

static void name_kernels(const struct inquiry *inquiry, struct problem *problem) {
    if (!inquiry->kernel_count) append_to_problem(problem, "; no kernel of Heddle's was running");
    else append_to_problem(problem, inquiry->kernel_count == 1 ? ", in the kernel at " : ", in one of the kernels at ");
    for (int k = 0; k < inquiry->kernel_count; k++)
        append_to_problem(problem, "%s%s:%" PRIu64, k ? ", " : "", inquiry->kernels[k]->file,
                          inquiry->kernels[k]->line);
    if (inquiry->is_incomplete) append_to_problem(problem, ", or another since the last wait");
}

void describe_fault(const struct gpu *gpu, driver_result result, struct problem *problem) {
    struct inquiry inquiry = {.gpu = gpu};
    lock(LOCK_MEMORY);
    for (const struct stream *stream = gpu->streams; stream; stream = stream->next) examine(&inquiry, &stream->history);
    unlock(LOCK_MEMORY);

    fail(problem, HD_ERROR_KERNEL, "%s:%d is disabled until exit after %s", gpu->driver->target,
         gpu->device.properties.index, result_in_words(gpu->driver, result).text);
    name_kernels(&inquiry, problem);
    for (int k = 0; k < inquiry.suspicion_count; k++) {
        const struct suspicion *suspicion = &inquiry.suspicions[k];
        append_to_problem(problem, "; '%s'", suspicion->variable);
        if (inquiry.kernel_count > 1)
            append_to_problem(problem, " at %s:%" PRIu64, suspicion->kernel->file, suspicion->kernel->line);
        append_to_problem(problem, " %s", suspicion->flaw);
    }
    if (inquiry.suspicion_count && strstr(inquiry.suspicions[0].flaw, "host"))
        append_to_problem(problem, "; a kernel's memory must come from hd_new, hd_new_unified or hd_malloc_pinned");
    else if (inquiry.kernel_count) append_to_problem(problem, "; HEDDLE_DEVICE=check finds the line of a wrong access");

    const struct hd_kernel *likeliest = inquiry.suspicion_count ? inquiry.suspicions[0].kernel : inquiry.kernels[0];
    if (likeliest) problem->place = (struct place){likeliest->file, (int)likeliest->line};
}
