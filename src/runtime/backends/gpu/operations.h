// What a vendor's struct backend is made of. backend.h says what each does.
#pragma once

#include "driver.h"

// The vendor's folder calls these with its driver. gpu_open needs start_driver first, and gpu_recognise bind_driver.
hd_device *gpu_open(struct driver *driver, struct problem *problem);
void gpu_forget(const struct driver *driver, const struct hd_module *module);
hd_space gpu_recognise(const struct driver *driver, uintptr_t address, int *index);

void gpu_after_fork(hd_device *device);
bool gpu_prepare(hd_device *device, struct problem *problem);
struct stream *gpu_default_stream(hd_device *device);
struct stream *gpu_new_stream(hd_device *device, struct problem *problem);
struct stream *gpu_wrap_stream(hd_device *device, void *native, struct problem *problem);
void *gpu_native_stream(struct stream *stream);
void gpu_free_stream(struct stream *stream);
struct stamp *gpu_leave_stream(struct stream *stream);
bool gpu_wait(struct stream *stream, struct problem *problem);
bool gpu_settle(struct stream *stream, struct problem *problem);
struct stamp *gpu_record(struct stream *stream, struct problem *problem);
bool gpu_await(struct stream *stream, struct stamp *stamp, struct problem *problem);
double gpu_seconds(const struct stamp *start, const struct stamp *end);
enum progress gpu_progress(const struct stamp *stamp);
void gpu_free_stamp(struct stamp *stamp);
bool gpu_launch(struct stream *stream, const struct launch *launch, struct problem *problem);
bool gpu_copy(struct stream *stream, void *to, const void *from, size_t bytes, struct problem *problem);
bool gpu_fill(struct stream *stream, void *p, int byte, size_t bytes, struct problem *problem);
void *gpu_allocate(hd_device *device, hd_space space, size_t bytes);
void gpu_release(hd_device *device, hd_space space, void *p, size_t bytes);
uint64_t gpu_mark_work(hd_device *device);
uint64_t gpu_finished_work(hd_device *device, bool wait);

#define GPU_COMMON_OPERATIONS                                                                                          \
    .defers_work = true, .after_fork = gpu_after_fork, .prepare = gpu_prepare, .default_stream = gpu_default_stream,   \
    .new_stream = gpu_new_stream, .wait = gpu_wait, .settle = gpu_settle, .record = gpu_record, .await = gpu_await,    \
    .seconds = gpu_seconds, .progress = gpu_progress, .free_stamp = gpu_free_stamp, .copy = gpu_copy,                  \
    .fill = gpu_fill, .allocate = gpu_allocate, .release = gpu_release, .mark_work = gpu_mark_work,                    \
    .finished_work = gpu_finished_work, .leave_stream = gpu_leave_stream
#define GPU_OPERATIONS                                                                                                 \
    GPU_COMMON_OPERATIONS, .launch = gpu_launch, .wrap_stream = gpu_wrap_stream, .native_stream = gpu_native_stream,   \
        .free_stream = gpu_free_stream
