// The operations that every target supplies. Everything in warps.h is C on top of them.
#ifndef HEDDLE_IMPL_PRIMITIVES_H
#define HEDDLE_IMPL_PRIMITIVES_H

#include "base.h"

#if defined(HEDDLE_SERIAL)
#include "serial_kernels.h"
#else
#ifdef HD_IMPL_HDCC
#define HD_IMPL_PRIMITIVE(declaration, on_host) __attribute__((nothrow)) declaration;
#else
#define HD_IMPL_PRIMITIVE(declaration, on_host)                                                                        \
    HD_IMPL_INLINE declaration { return on_host; }
#endif

// Host code reaches these only after hd_impl_launch_only has reported the mistake.
HD_IMPL_PRIMITIVE(long hd_impl_thread_idx(int axis), ((void)axis, 0))
HD_IMPL_PRIMITIVE(long hd_impl_block_idx(int axis), ((void)axis, 0))
HD_IMPL_PRIMITIVE(long hd_impl_block_dim(int axis), ((void)axis, 0))
HD_IMPL_PRIMITIVE(long hd_impl_grid_dim(int axis), ((void)axis, 0))
HD_IMPL_PRIMITIVE(int hd_impl_warp_size(void), 0)
HD_IMPL_PRIMITIVE(int hd_impl_lane(void), 0)
HD_IMPL_PRIMITIVE(int hd_impl_warp_idx(void), 0)
HD_IMPL_PRIMITIVE(bool hd_impl_blocks_may_wait(void), false)
HD_IMPL_PRIMITIVE(uint64_t hd_impl_ballot(bool vote), vote)
HD_IMPL_PRIMITIVE(uint32_t hd_impl_shuffle32(uint32_t value, int lane), ((void)lane, value))
HD_IMPL_PRIMITIVE(uint64_t hd_impl_shuffle64(uint64_t value, int lane), ((void)lane, value))
HD_IMPL_PRIMITIVE(void hd_impl_warp_sync(void), )
HD_IMPL_PRIMITIVE(void hd_impl_barrier(void), )
HD_IMPL_PRIMITIVE(void *hd_impl_shared_memory(void), NULL)

#ifdef HD_IMPL_HDCC
// A target need not have the second, and then the first is false.
__attribute__((nothrow)) bool hd_impl_folds_words(void);
__attribute__((nothrow)) uint64_t hd_impl_fold_word(uint64_t value, uint64_t neutral, int bytes, int operation,
                                                    int kind, bool scans, unsigned width);
#endif
#endif

// An error in host code; hdcc refuses it in an hd_for kernel and removes it from the others.
HD_IMPL_API void hd_impl_launch_only(const char *name, const char *file, int line);

// The warp size of the current device.
HD_IMPL_API int hd_impl_current_warp_size(void);

#endif
