// The inner loop: one thread's operations.
#include "run.h"

#include <inttypes.h>
#include <math.h>

static inline unsigned float_relation(double a, double b) { return (a > b) + (a >= b) + 3 * isunordered(a, b); }

// Remembers recent stores and non-coherent loads, as many as the table holds, and faults when the two kinds meet.
static inline void watch(struct run *run, const struct operation *operation, uint64_t address) {
    uint64_t *seen = &run->watched[(address >> 2 ^ address >> 14) % WATCHED_ADDRESSES];
    uint64_t access = address << 1 | !!(operation->variant & ACCESS_STORES);
    if (*seen == (access ^ 1))
        ptx_fault(run, operation, PTX_STALE_READ,
                  "this launch both stores to %#" PRIx64 " and reads it by ld.global.nc", address);
    *seen = access;
}

static inline __attribute__((always_inline)) char *reach(struct run *run, const struct operation *operation,
                                                         uint64_t address, unsigned bytes) {
    const struct window *site = &run->sites[operation->site];
    uint64_t offset = address - site->start;
    bool known = offset < site->bytes && offset + bytes <= site->bytes && !(address & (bytes - 1));
    char *host = __builtin_expect(known, true) ? site->host + offset : ptx_locate(run, operation, address, bytes);
    if (operation->variant & ACCESS_WATCHED) watch(run, operation, address);
    return host;
}

// An atomic burns more, so that threads that spin on a lock soon let its holder run.
enum { ATOMIC_FUEL = 64 };

enum stop ptx_execute(struct run *run, struct thread *thread, int fuel) {
    // clang-format off
    static const void *const handlers[] = {
#define X(name, ...) &&name,
        PURE_OPERATIONS(X) COMPARISONS(X) LOADS(X) STORES(X) OTHER_OPERATIONS(X)
#undef X
#define X(name, ...) &&name##_THEN_JUMP,
        COMPARISONS(X)
#undef X
    };
    // clang-format on
    uint64_t *slots = thread->slots;
    const struct operation *operation = thread->at;
    // Moves with every jump, so that its distance from `operation` counts what has run.
    uintptr_t origin = (uintptr_t)operation;
    enum stop stop = STOP_PREEMPTED;

#define a slots[operation->a]
#define b slots[operation->b]
#define c slots[operation->c]
#define d slots[operation->d]
#define LOCAL(address) (run->sites[SPACE_LOCAL].host + ((address) - LOCAL_START))
// No two of these comments are alike, or the compiler would merge the jumps, which the CPU then predicts less well.
#define DISPATCH_FROM(place)                                                                                           \
    do {                                                                                                               \
        const void *handler = handlers[operation->code];                                                               \
        __asm__("# %c1" : "+r"(handler) : "i"(place));                                                                 \
        goto *handler;                                                                                                 \
    } while (0)
#define DISPATCH() DISPATCH_FROM(__COUNTER__)
#define NEXT()                                                                                                         \
    do {                                                                                                               \
        operation++;                                                                                                   \
        DISPATCH();                                                                                                    \
    } while (0)
#define BURN_AND_ADVANCE(cost, distance)                                                                               \
    do {                                                                                                               \
        int64_t step = (distance);                                                                                     \
        origin += (step - 1) * sizeof *operation;                                                                      \
        operation += step;                                                                                             \
        if ((fuel -= (cost)) <= 0) goto stopped;                                                                       \
        DISPATCH();                                                                                                    \
    } while (0)
#define JUMP_IF(predicate)                                                                                             \
    if (((predicate) & 1) != operation->variant) BURN_AND_ADVANCE(1, operation->offset);                               \
    NEXT()

    DISPATCH();

#define X(name, value)                                                                                                 \
    name:                                                                                                              \
    d = (value);                                                                                                       \
    NEXT();
    PURE_OPERATIONS(X)
#undef X

#define X(name, relation)                                                                                              \
    name:                                                                                                              \
    d = operation->variant >> (relation);                                                                              \
    NEXT();                                                                                                            \
    name##_THEN_JUMP : {                                                                                               \
        uint64_t predicate = d = operation->variant >> (relation);                                                     \
        operation++;                                                                                                   \
        JUMP_IF(predicate);                                                                                            \
    }
    COMPARISONS(X)
#undef X

#define X(name, type)                                                                                                  \
    name: {                                                                                                            \
        type value;                                                                                                    \
        memcpy(&value, reach(run, operation, a + operation->offset, sizeof value), sizeof value);                      \
        d = (int64_t)value;                                                                                            \
        BURN_AND_ADVANCE(1, 1);                                                                                        \
    }
    LOADS(X)
#undef X

#define X(name, type)                                                                                                  \
    name: {                                                                                                            \
        type value = b;                                                                                                \
        memcpy(reach(run, operation, a + operation->offset, sizeof value), &value, sizeof value);                      \
        BURN_AND_ADVANCE(1, 1);                                                                                        \
    }
    STORES(X)
#undef X

ATOMIC:
    d = ptx_atomic(operation, a, reach(run, operation, a, operation->variant >> ACCESS_BYTES_SHIFT), b, c);
    BURN_AND_ADVANCE(ATOMIC_FUEL, 1);
ALIGNED:
    d = a + operation->offset;
    if (d & (operation->variant - 1)) ptx_misaligned(run, operation, d, operation->variant);
    NEXT();
COPY_LOCAL:
    memcpy(LOCAL(a), LOCAL(b), c);
    NEXT();
POISON_LOCAL:
    poison(run, LOCAL(a), b);
    NEXT();
POISON_SLOTS:
    poison(run, slots + operation->offset, operation->site * sizeof *slots);
    NEXT();
CALL:
    d = operation + 1 - run->program->operations;
JUMP:
    BURN_AND_ADVANCE(1, operation->offset);
JUMP_IF:
    JUMP_IF(a);
JUMP_INDEXED:
    if ((uint32_t)a >= operation->site)
        ptx_fault(run, operation, PTX_ILLEGAL_BRANCH, "brx.idx has index %u and %u targets", (uint32_t)a,
                  operation->site);
    BURN_AND_ADVANCE(0, (uint32_t)a + 1);
RETURN:
    BURN_AND_ADVANCE(0, run->program->operations + a - operation);
TRAP:
    ptx_fault(run, operation, PTX_TRAP, "trap");
END:
    ptx_fault(run, operation, PTX_ILLEGAL_BRANCH, "a .noreturn function returns");
MEET:
    stop = STOP_MEETING;
    goto stopped;
BARRIER:
    stop = STOP_BARRIER;
    goto stopped;
EXIT:
    stop = STOP_EXIT;
stopped:
    run->result->instructions += ((uintptr_t)operation - origin) / sizeof *operation + (stop != STOP_PREEMPTED);
    thread->at = operation;
    return stop;
}
