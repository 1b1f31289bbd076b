// Kernels whose descriptors are made by hand and whose code is plain C, so that the runtime is tested without hdcc.
#pragma once

#include "../../src/abi/descriptor.h"
#include "harness.h"

enum { KERNEL_LINE = 12, ASSERT_LINE = 34 };

// What a body sees.
struct step {
    const int64_t *index; // of an hd_for, outermost first, or the block's x y z
    void *context;
    void *partial; // of a reduction, zero at first, or the value of an hd_eval
    const struct hd_cpu_scratch *scratch;
};

// Runs one iteration or block. False is a failed assert.
typedef bool kernel_body(struct step step);

struct kernel {
    struct hd_kernel descriptor;
    struct hd_image image;
    struct hd_cpu_code code;
    uint64_t state[HD_KERNEL_STATE_WORDS];
    kernel_body *body;
    void *context;
};

// Makes a one-dimensional kernel with a strip of 1. A test changes the fields that it cares about.
void make_kernel(struct kernel *kernel, enum hd_kernel_kind kind, kernel_body *body, void *context);

// Makes it a reduction: a sum of that many floats.
void sum_floats(struct kernel *kernel, int count);

void launch(struct kernel *kernel, const void *geometry, void *result);
void launch_for(struct kernel *kernel, int64_t n, void *result);

// Runs a new hd_for kernel once.
void for_each(int64_t n, kernel_body *body, void *context);

// A body that adds 1 to the atomic_int at `context`.
bool count_step(struct step step);

// A body that goes on only when `expected` of its iterations are running at once.
struct meeting {
    int expected;
    atomic_int arrived;
};
bool meet(struct step step);

// Requires that an hd_for of `n` iterations runs each once.
void check_coverage(struct kernel *kernel, int64_t n);
void check_a_launch(void);

// A launch in another thread, held in flight until it is let go.
struct held_launch {
    hd_queue *queue;
    pthread_t thread;
    atomic_int started, let_go, finished;
};
void hold_launch(struct held_launch *held, hd_queue *queue);
void finish_launch(struct held_launch *held);
