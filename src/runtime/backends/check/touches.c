#include "touches.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "claims.h"
#include "symbols.h"

struct touch {
    uintptr_t address;
    size_t bytes;
    bool is_allowed;
    struct words what, remedy;
    struct place near; // the place to give if the touch's own is not known
};

struct forgiven {
    struct forgiven *next;
    uintptr_t start;
    size_t bytes;
};

static struct forgiven *forgiven;

static void forgive(uintptr_t start, size_t bytes) {
    struct forgiven *pages = malloc(sizeof *pages);
    if (pages) *pages = (struct forgiven){forgiven, start, bytes}, forgiven = pages;
    if (!set_reachable(start, bytes, true)) abort();
}

void close_forgiven_pages(void) {
    for (struct forgiven *pages; (pages = forgiven); free(pages)) {
        set_reachable(pages->start, pages->bytes, false);
        forgiven = pages->next;
    }
}

static void judge_claims(struct touch *touch, struct allocation *allocation, size_t offset) {
    size_t room = rounded_up(allocation->bytes, page_size()) - offset;
    size_t bytes = touch->bytes < room ? touch->bytes : room;
    if (has_guesses(allocation)) run_all_ahead();
    const struct claim *claim = claim_over(allocation, offset, offset + bytes);
    touch->is_allowed = !claim;
    if (!claim) {
        if (!set_reachable(touch->address, bytes, true)) abort();
        return;
    }
    struct words user = words_of("%s %s", claim->kind == CLAIM_COPY ? "a copy or fill" : "the kernel",
                                 describe_place(claim->place).text);
    touch->what = words_of("before a wait: %s may still use offset %zu of %s", user.text,
                           claim->low > offset ? claim->low : offset, describe_allocation(allocation, false).text);
    touch->remedy = words_of("call hd_wait() first");
    drop_claims(allocation);
}

static void *judge(void *argument) {
    struct touch *touch = argument;
    lock_check_device();
    struct allocation *allocation = allocation_near(touch->address);
    size_t offset = allocation ? touch->address - allocation->start : 0;
    touch->near = allocation ? allocation->made : NOWHERE;
    if (!allocation) {
        touch->what = words_of("in device memory that is out of bounds of any allocation, or was freed long ago");
        forgive(touch->address, 1);
    } else if (offset >= rounded_up(allocation->bytes, page_size())) {
        touch->what = words_of("out of bounds, at offset %td of %s", (ptrdiff_t)offset,
                               describe_allocation(allocation, allocation->freed_before).text);
        forgive(touch->address, 1);
    } else if (allocation->freed_before || !host_can_reach(allocation)) {
        touch->what =
            words_of("at offset %zu of %s", offset, describe_allocation(allocation, allocation->freed_before).text);
        if (!allocation->freed_before) touch->remedy = words_of("copy it with hd_memcpy, or use hd_new_unified");
        forgive(allocation->start, allocation->bytes);
    } else {
        judge_claims(touch, allocation, offset);
    }
    unlock_check_device();
    return NULL;
}

static void report_touch(const struct touch *touch, const char *who, struct place place) {
    struct problem problem;
    fail(&problem, HD_ERROR_INVALID, "%s touches %p, %s%s%s", who, (void *)touch->address, touch->what.text,
         *touch->remedy.text ? "; " : "", touch->remedy.text);
    report(&problem, *place.file ? place : touch->near);
}

__attribute__((noinline)) static void report_fault(const struct touch *touch, uintptr_t instruction) {
    struct symbol symbol;
    find_users_code(instruction, &symbol);
    report_touch(touch, words_of("host code in %s", symbol.function.text).text,
                 (struct place){symbol.file.text, symbol.line});
}

// Judging may run kernels, for which an alternate signal stack may be too small.
void judge_fault(uintptr_t address, uintptr_t instruction) {
    struct touch touch = {.address = address, .bytes = 1};
    stack_t stack;
    pthread_t thread;
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_ONSTACK && !pthread_create(&thread, NULL, judge, &touch))
        pthread_join(thread, NULL);
    else judge(&touch);
    if (!touch.is_allowed) report_fault(&touch, instruction);
}

void hd_impl_check_system_call(uintptr_t address, uint64_t bytes, const char *file, uint32_t line) {
    if (!in_arena(address) || !bytes) return;
    struct touch touch = {.address = address, .bytes = bytes};
    judge(&touch);
    if (!touch.is_allowed) report_touch(&touch, "host code", (struct place){file, (int)line});
}
