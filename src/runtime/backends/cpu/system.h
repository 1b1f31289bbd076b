// What the CPU back end needs from the processor and the kernel.
#pragma once

#include <limits.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// Two cache lines, because processors fetch them in pairs.
#define OWN_LINE _Alignas(128)

enum { MICROSECOND = 1000, MILLISECOND = 1000 * 1000 };

static inline int64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 * MILLISECOND + now.tv_nsec;
}

// Sleeps while the 32 bits at `word` hold `value`, for at most `timeout` unless that is NULL. May return early.
static inline void futex_wait(void *word, uint32_t value, const struct timespec *timeout) {
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, timeout, NULL, 0);
}

static inline void futex_wake(void *word) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0); }

// The same among many sleepers, of which only those with an equal ticket (modulo 32) are woken.
static inline void futex_wait_as(void *word, uint32_t value, uint32_t ticket) {
    syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, value, NULL, NULL, 1u << ticket % 32);
}

static inline void futex_wake_only(void *word, uint32_t ticket) {
    syscall(SYS_futex, word, FUTEX_WAKE_BITSET_PRIVATE, INT_MAX, NULL, NULL, 1u << ticket % 32);
}

// spin_pause tells the core that this is a spin loop. The float mode is the rounding and the handling of subnormals.
#if defined(__x86_64__)
static inline void spin_pause(void) { __builtin_ia32_pause(); }
static inline uint64_t float_mode(void) { return __builtin_ia32_stmxcsr() & ~0x3fu; }
static inline void set_float_mode(uint64_t mode) { __builtin_ia32_ldmxcsr((unsigned)mode); }
#elif defined(__aarch64__)
static inline void spin_pause(void) { __asm__ volatile("isb"); }
static inline uint64_t float_mode(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
static inline void set_float_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
#else
#error "the cpu back end knows x86-64 and AArch64"
#endif
