// A program built with ThreadSanitizer sees the runtime's calls of memcpy and mmap, but not its atomic operations.
// These tell it where one thread hands over to another, so that it reports no race that is not there.
#pragma once

#ifdef __has_feature
#if __has_feature(thread_sanitizer)
#define SANITIZER_SEES_ATOMICS
#endif
#endif

#if defined(SANITIZER_SEES_ATOMICS) || defined(__SANITIZE_THREAD__)
static inline void hand_over(void *thing) { (void)thing; }
static inline void take_over(void *thing) { (void)thing; }
#else
// From sanitizer/tsan_interface.h. They are null in any other program.
__attribute__((weak, visibility("default"))) void __tsan_release(void *address);
__attribute__((weak, visibility("default"))) void __tsan_acquire(void *address);

static inline void hand_over(void *thing) {
    if (__tsan_release) __tsan_release(thing);
}

static inline void take_over(void *thing) {
    if (__tsan_acquire) __tsan_acquire(thing);
}
#endif
