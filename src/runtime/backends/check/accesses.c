#include "accesses.h"

#include "blocks.h"
#include "claims.h"
#include "mistakes.h"
#include "run.h"
#include "variables.h"

enum { NULL_BYTES = 1 << 16 };

// The object that a site used last, which it has been found to be allowed to use.
struct window {
    uintptr_t start;
    size_t bytes;
    size_t fitting; // how many offsets the site's own size fits at; 0 while the window is shut
    uintptr_t misalignment;
    char *contents;
    struct shadow *shadow; // NULL if no race can involve it
    struct claim *claim;   // NULL unless the kernel runs ahead, and the host can reach the object
    uint32_t site_bytes;
    bool is_observed, is_plain_write, is_shared;
};

static struct window *windows;
static bool may_race, may_write_anywhere;

static struct shadow shared_shadow = {.is_shared = true};
static bool *is_set;       // for each byte of shared memory
static bool copy_has_data; // some piece so far of a struct's copy was set

bool prepare_accesses(void) {
    const struct launch *launch = running.launch;
    const struct hd_check_code *code = running.code;
    windows = memset(memory_for_run(code->site_count * sizeof *windows), 0, code->site_count * sizeof *windows);
    is_set = memory_for_run(launch->shared_bytes);
    copy_has_data = false;
    clear_shadow(&shared_shadow);
    shared_shadow.bytes = launch->shared_bytes;
    remember_constants();

    may_write_anywhere = code->flags & HD_CHECK_WRITES_OTHERS;
    bool writes = may_write_anywhere || launch->shared_bytes;
    for (uint64_t k = 0; k < code->pointer_count; k++) {
        uintptr_t pointer = followed_pointer(launch, k);
        if (!code->pointers[k].is_written || !pointer) continue;
        struct allocation *allocation = allocation_near(pointer);
        if (allocation) allocation->written_by = running.work->number;
        else may_write_anywhere = true;
        writes = true;
    }
    may_race = writes && (launch->count > 1 || running.thread_count > 1);
    return may_race;
}

void refresh_shared_memory(void) {
    poison(running.shared, running.launch->shared_bytes);
    memset(is_set, 0, running.launch->shared_bytes);
}

static bool lies_in(uintptr_t address, const void *start, size_t bytes) { return address - (uintptr_t)start < bytes; }

static struct words describe_attempt(uint32_t site, size_t bytes) {
    return words_of("%s of %s", describe_access(site), count_of_bytes(bytes).text);
}

__attribute__((noreturn)) static void refuse_stray(uint32_t site, uintptr_t base, uintptr_t address, size_t bytes) {
    const struct launch *launch = running.launch;
    struct words attempt = describe_attempt(site, bytes);
    void *p = (void *)address;
    if (base == POISON)
        stop_at_mistake(site, NULL, "%s through a pointer that nothing has set, and so is out of bounds", attempt.text);
    if (base < NULL_BYTES) stop_at_mistake(site, NULL, "out of bounds: %s through a null pointer", attempt.text);
    if (in_arena(address))
        stop_at_mistake(site, NULL, "%s at %p, which was freed long ago or is out of bounds", attempt.text, p);
    if (lies_in(address, running.frames, running.frames_bytes) ||
        lies_in(address, running.partials, running.partials_bytes) ||
        lies_in(address, running.shared, launch->shared_bytes) ||
        lies_in(address, launch->arguments, launch->kernel->argument_bytes))
        stop_at_mistake(site, "a thread's local variables are its own",
                        "out of bounds: %s outside all of this thread's variables", attempt.text);
    stop_at_mistake(site, "allocate it with hd_new or hd_new_unified, or name the variable itself in the kernel",
                    "%s at %p, which is host memory", attempt.text, p);
}

static bool writes(const struct hd_check_site *site) {
    return site->access == HD_CHECK_WRITE || site->access == HD_CHECK_ATOMIC_WRITE;
}

static void require_right_use(uint32_t site, const struct object *object, uintptr_t address, size_t bytes) {
    const struct hd_check_site *at = &running.code->sites[site];
    const struct allocation *allocation = object->allocation;
    size_t offset = address - object->start;
    uint64_t storage = allocation ? HD_CHECK_LOCAL : object->variable->storage;
    const char *mistake = NULL, *remedy = NULL;
    if (allocation && allocation->freed_before && allocation->freed_before <= running.work->number)
        stop_at_mistake(site, NULL, "use of freed memory: %s at offset %td of %s", describe_attempt(site, bytes).text,
                        (ptrdiff_t)offset, describe_allocation(allocation, true).text);
    if (offset > object->bytes || bytes > object->bytes - offset) {
        mistake = "out of bounds";
    } else if (writes(at) && storage == HD_CHECK_CAPTURED) {
        mistake = "the kernel assigns a variable that is declared outside it";
        remedy = "use hd_reduce, allocate it with hd_new, or declare it inside the kernel";
    } else if (writes(at) && storage == HD_CHECK_CONSTANT) {
        mistake = "the kernel assigns a constant";
    } else if (address & (at->alignment - 1U)) {
        mistake = "misaligned";
        remedy = "a GPU needs each value aligned as its type says; use memcpy or a packed struct";
    }
    if (mistake)
        stop_at_mistake(site, remedy, "%s: %s at offset %td of %s", mistake, describe_attempt(site, bytes).text,
                        (ptrdiff_t)offset, describe_object(object).text);
}

static void watch_allocation(struct window *window, struct allocation *allocation, const struct hd_check_site *site) {
    const struct work *work = running.work;
    window->contents = expose(allocation);
    if (may_race && (may_write_anywhere || writes(site) || allocation->written_by == work->number))
        window->shadow = &allocation->shadow;
    if (!work->is_ahead || !host_can_reach(allocation)) return;
    struct claim *latest = allocation->claims;
    bool is_own = latest && latest->kind == CLAIM_USED && latest->number == work->number;
    window->claim = is_own ? latest : add_claim(allocation, CLAIM_USED, work, allocation->bytes, 0);
}

static struct object object_at_site(const struct hd_check_site *site, uintptr_t base, uintptr_t address) {
    return site->variable ? variable_object(running.code, site->variable - 1U) : object_for(base, address);
}

static void open_window(struct window *window, uint32_t site, uintptr_t base, uintptr_t address, size_t bytes) {
    const struct hd_check_site *at = &running.code->sites[site];
    struct object object = object_at_site(at, base, address);
    if (!is_object(&object)) refuse_stray(site, base, address, bytes);
    require_right_use(site, &object, address, bytes);
    *window = (struct window){.start = object.start,
                              .bytes = object.bytes,
                              .fitting = object.bytes - at->bytes + (at->bytes != 0),
                              .misalignment = at->alignment - 1U,
                              .contents = (char *)object.start,
                              .site_bytes = at->bytes};
    uint64_t storage = object.variable ? object.variable->storage : HD_CHECK_CONSTANT;
    if (object.allocation) watch_allocation(window, object.allocation, at);
    window->is_shared = storage == HD_CHECK_SHARED || storage == HD_CHECK_LAUNCH_SHARED;
    if (window->is_shared && may_race) window->shadow = &shared_shadow;
    // Only the pointer tells the next thread's variable from this one's, and it may be a stolen one.
    if (!at->variable && (storage == HD_CHECK_LOCAL || storage == HD_CHECK_PARTIAL)) window->fitting = 0;
    if (running.is_combining || at->flags & HD_CHECK_SPECULATIVE) window->shadow = NULL, window->is_shared = false;
    if (window->shadow) open_shadow(window->shadow);
    window->is_observed = window->shadow || window->claim || window->is_shared;
    window->is_plain_write = at->access == HD_CHECK_WRITE && window->shadow && !window->claim && !window->is_shared;
}

// The write may be on its way from a thread that has not run yet. Then the mistake is a race, which that thread finds.
__attribute__((noreturn)) static void refuse_unset(uint32_t site, uintptr_t base, uintptr_t address, size_t bytes) {
    struct object object = object_at_site(&running.code->sites[site], base, address);
    if (!is_any_thread_parked())
        describe_mistake(site, "write it first, with a barrier between if another thread does",
                         words_of("uninitialised shared memory: %s at offset %zu of %s, which nothing has written",
                                  describe_attempt(site, bytes).text, address - object.start,
                                  describe_object(&object).text)
                             .text);
    park_thread();
}

// A struct may be copied with only some members set, so a read is wrong only if it finds nothing at all.
static void note_shared_access(uint32_t site, uintptr_t base, uintptr_t address, size_t bytes) {
    const struct hd_check_site *at = &running.code->sites[site];
    bool *flags = is_set + (address - (uintptr_t)running.shared);
    if (at->access != HD_CHECK_WRITE && !(at->flags & HD_CHECK_MAY_BE_UNSET)) {
        bool has_data = copy_has_data || *flags || memchr(flags, true, bytes);
        copy_has_data = has_data && at->flags & HD_CHECK_CONTINUES;
        if (!has_data && !(at->flags & HD_CHECK_CONTINUES)) refuse_unset(site, base, address, bytes);
    }
    if (writes(at)) memset(flags, true, bytes);
}

__attribute__((noreturn)) static void refuse_race(uint32_t site, uint64_t mark, uintptr_t base, uintptr_t address) {
    struct object object = object_at_site(&running.code->sites[site], base, address);
    int64_t index[HD_MAX_DIMENSIONS];
    locate_mark(mark, index);
    bool has_blocks = running.launch->kernel->kind == HD_KERNEL_LAUNCH;
    stop_at_mistake(site,
                    has_blocks ? "order them with hd_barrier, or use atomics"
                               : "give each iteration its own element, or use atomics or hd_reduce",
                    "race at offset %zu of %s: nothing orders %s at %s by %s and %s here", address - object.start,
                    describe_object(&object).text, describe_access(site_of_mark(mark)),
                    describe_site(site_of_mark(mark)).text, describe_thread(index).text, describe_access(site));
}

static void observe(const struct window *window, uint32_t site, uintptr_t base, uintptr_t address, size_t bytes) {
    size_t offset = address - window->start;
    if (window->claim && offset < window->claim->low) window->claim->low = offset;
    if (window->claim && offset + bytes > window->claim->high) window->claim->high = offset + bytes;
    uintptr_t origin = window->is_shared ? (uintptr_t)running.shared : window->start;
    struct race race = {0};
    if (window->shadow)
        race = mark_access(window->shadow, address - origin, bytes, running.code->sites[site].access, site);
    if (race.mark) refuse_race(site, race.mark, base, origin + race.offset);
    if (window->is_shared) note_shared_access(site, base, address, bytes);
}

static bool shows(const struct window *window, uintptr_t base, uintptr_t address) {
    return address - window->start < window->fitting && base - window->start <= window->bytes &&
           !(address & window->misalignment);
}

__attribute__((noinline)) void *hd_impl_check_range(uint32_t site, uintptr_t base, uintptr_t address, uint64_t bytes) {
    struct window *window = &windows[site];
    if (!bytes) return (void *)address;
    if (!shows(window, base, address) || bytes > window->bytes - (address - window->start))
        open_window(window, site, base, address, bytes);
    if (window->is_observed) observe(window, site, base, address, bytes);
    return window->contents + (address - window->start);
}

void *hd_impl_check_access(uint32_t site, uintptr_t base, uintptr_t address) {
    const struct window *window = &windows[site];
    size_t offset = address - window->start;
    if (shows(window, base, address) &&
        (!window->is_observed ||
         (window->is_plain_write && mark_first_write(window->shadow, offset, window->site_bytes, site))))
        return window->contents + offset;
    return hd_impl_check_range(site, base, address, running.code->sites[site].bytes);
}
