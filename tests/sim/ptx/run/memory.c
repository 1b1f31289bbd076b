// The accesses that the inner loop cannot settle: the first of each instruction, generic ones, faults and atomics.
#include "run.h"

#include <inttypes.h>

const char *const ptx_space_names[SPACE_COUNT] = {"generic", "shared", "local", "param", "global", "const"};

static bool holds(const struct window *window, uint64_t address, unsigned bytes) {
    uint64_t offset = address - window->start;
    return offset < window->bytes && bytes <= window->bytes - offset;
}

__attribute__((noreturn)) static void refuse(struct run *run, const struct operation *operation, uint64_t address,
                                             unsigned bytes, const char *cause) {
    unsigned access = operation->variant;
    const char *verb = access & ACCESS_ATOMIC ? "atomic" : access & ACCESS_STORES ? "store" : "load";
    ptx_fault(run, operation, PTX_ILLEGAL_ADDRESS, "%s of %u bytes at the %s address %#" PRIx64 ", which %s", verb,
              bytes, ptx_space_names[access & ACCESS_SPACE], address, cause);
}

void ptx_misaligned(struct run *run, const struct operation *operation, uint64_t address, unsigned bytes) {
    ptx_fault(run, operation, PTX_MISALIGNED_ADDRESS, "access of %u bytes at the misaligned address %#" PRIx64, bytes,
              address);
}

static const struct known_range *find_range(struct run *run, uint64_t address) {
    for (unsigned i = 0; i < run->known_count && i < KNOWN_RANGES; i++)
        if (holds(&run->known[i].window, address, 1)) return &run->known[i];

    struct ptx_range range = {0};
    if (address >= PTX_WINDOWS_START || !run->launch->resolve(run->launch->context, address, &range)) return NULL;
    struct known_range *known = &run->known[run->known_count++ % KNOWN_RANGES];
    *known =
        (struct known_range){{range.address, range.bytes, range.host}, ptx_is_constant(run->program->module, address)};
    return known;
}

static char *locate_global(struct run *run, const struct operation *operation, uint64_t address, unsigned bytes) {
    enum space space = operation->variant & ACCESS_SPACE;
    const struct known_range *range = find_range(run, address);
    if (!range) refuse(run, operation, address, bytes, "is not device memory");
    if (!holds(&range->window, address, bytes)) refuse(run, operation, address, bytes, "is too near its memory's end");
    if (space != SPACE_GENERIC && range->constant != (space == SPACE_CONSTANT))
        refuse(run, operation, address, bytes, "is in another state space");
    if (operation->variant & ACCESS_STORES && range->constant) refuse(run, operation, address, bytes, "is read-only");
    run->sites[operation->site] = range->window;
    return range->window.host + (address - range->window.start);
}

char *ptx_locate(struct run *run, const struct operation *operation, uint64_t address, unsigned bytes) {
    enum space space = operation->variant & ACCESS_SPACE;
    uint64_t inner = address;
    if (space == SPACE_GENERIC) {
        uint64_t window = (address - PTX_WINDOWS_START) / SPACE_BYTES;
        space = window >= SPACE_SHARED && window <= SPACE_PARAMETER ? window : SPACE_GLOBAL;
        inner -= PTX_WINDOWS_START;
    }
    char *host;
    if (space >= SPACE_GLOBAL) {
        host = locate_global(run, operation, address, bytes);
    } else {
        const struct window *window = &run->sites[space];
        if (!holds(window, inner, bytes)) refuse(run, operation, address, bytes, "is outside its state space");
        if (space == SPACE_PARAMETER && operation->variant & ACCESS_STORES)
            refuse(run, operation, address, bytes, "is read-only");
        if (space == SPACE_LOCAL && operation->variant & ACCESS_ATOMIC)
            refuse(run, operation, address, bytes, "is local memory");
        host = window->host + (inner - window->start);
    }
    if (address & (bytes - 1)) ptx_misaligned(run, operation, address, bytes);
    return host;
}

#define UPDATE(type)                                                                                                   \
    do {                                                                                                               \
        type *place = (void *)host, old = __atomic_load_n(place, __ATOMIC_RELAXED);                                    \
        while (!__atomic_compare_exchange_n(place, &old, (type)operation->helper(old, b, c, global), false,            \
                                            __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {                                     \
        }                                                                                                              \
        return old;                                                                                                    \
    } while (0)

uint64_t ptx_atomic(const struct operation *operation, uint64_t address, char *host, uint64_t b, uint64_t c) {
    bool global = (operation->variant & ACCESS_SPACE) != SPACE_SHARED && address < PTX_WINDOWS_START;
    switch (operation->variant >> ACCESS_BYTES_SHIFT) {
    case 2: UPDATE(uint16_t);
    case 4: UPDATE(uint32_t);
    default: UPDATE(uint64_t);
    }
}
