// Serial mode: kernels are plain loops in the calling thread, a block has one thread and a warp one lane.
#ifndef HEDDLE_IMPL_SERIAL_KERNELS_H
#define HEDDLE_IMPL_SERIAL_KERNELS_H

#include "serial_state.h"

HD_IMPL_INLINE bool hd_impl_on_host(void) { return !hd_impl_thread.in_kernel; }

// Only `if … else` leaves `break`, `continue` and a following `else` their meanings. GCC puts its warning at the user's
// own `if`, out of reach of a pragma in the macro.
#pragma GCC diagnostic ignored "-Wdangling-else"
#define HD_IMPL_HOST_ONLY                                                                                              \
    if (!hd_impl_on_host()) {                                                                                          \
    } else
#define HD_IMPL_DEVICE_ONLY                                                                                            \
    if (hd_impl_on_host()) {                                                                                           \
    } else

// Gives whether the thread was in a kernel already, for hd_impl_serial_leave.
HD_IMPL_INLINE long hd_impl_serial_enter(void) {
    bool nested = hd_impl_thread.in_kernel;
    if (!nested) hd_impl_thread.failed = false;
    hd_impl_thread.in_kernel = true;
    return nested;
}

HD_IMPL_INLINE void hd_impl_serial_leave(const long *nested) { hd_impl_thread.in_kernel = *nested != 0; }

// Always inlined, or the range would live in memory and the loop would not be vectorised.
HD_IMPL_INLINE __attribute__((always_inline)) long hd_impl_serial_enter_for(long *range, const char *file, int line) {
    if (range[2] <= 0) hd_impl_invalid("the step of an hd_for must be positive", file, line);
    if (range[2] <= 0 || !hd_impl_serial_has_device(file, line)) range[1] = range[0];
    return hd_impl_serial_enter();
}

#define HD_IMPL_FOR(i, lower, upper, step)                                                                             \
    for (long hd_impl_range_##i[3] = {HD_IMPL_BOUND(lower), HD_IMPL_BOUND(upper), (long)(step)}, i,                    \
              hd_impl_nested_##i __attribute__((unused, cleanup(hd_impl_serial_leave))) =                              \
                  hd_impl_serial_enter_for(hd_impl_range_##i, HD_IMPL_HERE);                                           \
         hd_impl_advance(hd_impl_range_##i, &i);)

// An hd_launch or hd_eval, and what it interrupted.
struct hd_impl_serial_scope {
    struct hd_impl_serial_launch launch;
    const struct hd_impl_serial_launch *outer;
    long nested;
    bool runs;
};

// Gives the reason why a launch cannot run, or NULL.
HD_IMPL_INLINE const char *hd_impl_serial_refusal(hd_dim3 grid, hd_dim3 block, long shared_bytes) {
    if (grid.x < 0 || grid.y < 0 || grid.z < 0) return "the grid of an hd_launch has a negative extent";
    if (block.x < 0 || block.y < 0 || block.z < 0) return "the block of an hd_launch has a negative extent";
    if (shared_bytes < 0) return "the shared memory of an hd_launch has a negative size";
    if (shared_bytes > HD_IMPL_SERIAL_SHARED_BYTES) return "the block needs more shared memory than the device has";
    if (!grid.x || !grid.y || !grid.z) return NULL;
    if (!block.x || !block.y || !block.z) return "the block of an hd_launch has no threads";
    if (block.x > 1 || block.y > 1 || block.z > 1)
        return "with HEDDLE_SERIAL a block has only one thread; compile with hdcc for larger blocks";
    return NULL;
}

HD_IMPL_INLINE struct hd_impl_serial_scope hd_impl_serial_open(hd_dim3 grid, hd_dim3 block, long shared_bytes,
                                                               const char *file, int line) {
    struct hd_impl_serial_scope scope = {{{grid.x, grid.y, grid.z}, {-1, 0, 0}, NULL}, hd_impl_thread.launch, 0, false};
    const char *refusal = hd_impl_serial_refusal(grid, block, shared_bytes);
    if (refusal) hd_impl_invalid(refusal, file, line);
    else scope.runs = hd_impl_serial_has_device(file, line) && grid.x && grid.y && grid.z;
    if (scope.runs && shared_bytes) {
        scope.launch.shared = malloc((size_t)shared_bytes < 16 ? 16 : (size_t)shared_bytes);
        scope.runs = scope.launch.shared != NULL;
        if (!scope.runs) hd_impl_serial_fail(HD_ERROR_OUT_OF_MEMORY, "out of memory for shared memory", file, line);
    }
    scope.nested = hd_impl_serial_enter();
    return scope;
}

HD_IMPL_INLINE bool hd_impl_serial_next_block(struct hd_impl_serial_scope *scope) {
    if (!scope->runs || hd_impl_thread.failed) return false;
    hd_impl_thread.launch = &scope->launch;
    for (int axis = 0; axis < 3; axis++) {
        if (++scope->launch.block[axis] < scope->launch.grid[axis]) return true;
        scope->launch.block[axis] = 0;
    }
    return false;
}

HD_IMPL_INLINE void hd_impl_serial_close(struct hd_impl_serial_scope *scope) {
    free(scope->launch.shared);
    hd_impl_thread.launch = scope->outer;
    hd_impl_serial_leave(&scope->nested);
}

#define HD_IMPL_SERIAL_SCOPE(name, grid, block, bytes)                                                                 \
    struct hd_impl_serial_scope name __attribute__((cleanup(hd_impl_serial_close))) =                                  \
        hd_impl_serial_open(grid, block, bytes, HD_IMPL_HERE)

#define HD_IMPL_LAUNCH(name, grid, block, bytes)                                                                       \
    for (HD_IMPL_SERIAL_SCOPE(name, HD_IMPL_AS_DIM(grid), HD_IMPL_AS_DIM(block), (long)(bytes));                       \
         hd_impl_serial_next_block(&name);)

// Inside a launch, an hd_eval is only its expression.
#define HD_IMPL_EVAL(name, ...)                                                                                        \
    __extension__({                                                                                                    \
        HD_IMPL_SERIAL_SCOPE(name##_scope, HD_IMPL_DIM1(1), HD_IMPL_DIM1(1), 0);                                       \
        if (!name##_scope.outer) hd_impl_serial_next_block(&name##_scope);                                             \
        HD_IMPL_COPY(name, __VA_ARGS__);                                                                               \
        if (hd_impl_thread.failed || !name##_scope.runs) __builtin_memset((void *)&name, 0, sizeof(__typeof__(name))); \
        name;                                                                                                          \
    })

// With one thread, the variable itself serves as the partial result. The rest only checks the arguments' types.
#define HD_IMPL_REDUCE(operation, variable)
#define HD_IMPL_REDUCE_INTO(operation, pointer, count)                                                                 \
    switch ((void)sizeof *(pointer), (void)(count), 0)                                                                 \
    default:
#define HD_IMPL_REDUCE_WITH(name, combine, variable, ...)                                                              \
    switch (__extension__({                                                                                            \
        __typeof__(variable) name = __VA_ARGS__;                                                                       \
        if (0) (variable) = combine(variable, name);                                                                   \
        0;                                                                                                             \
    }))                                                                                                                \
    default:

#define HD_IMPL_SHARED static __thread

HD_IMPL_API void hd_impl_launch_only(const char *name, const char *file, int line) {
    if (hd_impl_thread.launch) return;
    char cause[160];
    (void)snprintf(cause, sizeof cause, "%.40s was called in %s; it works only inside hd_launch or hd_eval", name,
                   hd_impl_thread.in_kernel ? "an hd_for" : "host code");
    hd_impl_invalid(cause, file, line);
}

HD_IMPL_API int hd_impl_current_warp_size(void) { return 1; }

// Outside a launch these are reached only after hd_impl_launch_only has reported the mistake.
HD_IMPL_INLINE long hd_impl_block_idx(int axis) {
    return hd_impl_thread.launch ? hd_impl_thread.launch->block[axis] : 0;
}
HD_IMPL_INLINE long hd_impl_grid_dim(int axis) { return hd_impl_thread.launch ? hd_impl_thread.launch->grid[axis] : 0; }
HD_IMPL_INLINE void *hd_impl_shared_memory(void) {
    return hd_impl_thread.launch ? hd_impl_thread.launch->shared : NULL;
}
HD_IMPL_INLINE long hd_impl_thread_idx(int axis) { return (void)axis, 0; }
HD_IMPL_INLINE long hd_impl_block_dim(int axis) { return (void)axis, 1; }
HD_IMPL_INLINE int hd_impl_warp_size(void) { return 1; }
HD_IMPL_INLINE int hd_impl_lane(void) { return 0; }
HD_IMPL_INLINE int hd_impl_warp_idx(void) { return 0; }
HD_IMPL_INLINE uint64_t hd_impl_ballot(bool vote) { return vote; }
HD_IMPL_INLINE uint32_t hd_impl_shuffle32(uint32_t value, int lane) { return (void)lane, value; }
HD_IMPL_INLINE uint64_t hd_impl_shuffle64(uint64_t value, int lane) { return (void)lane, value; }
HD_IMPL_INLINE void hd_impl_warp_sync(void) {}
HD_IMPL_INLINE void hd_impl_barrier(void) {}

#endif
