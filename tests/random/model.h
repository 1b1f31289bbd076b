// What a kernel must compute. All threads of a block step through the tree together, each statement with the set of
// threads that reach it, which is the manual's rule for who takes part.
#pragma once

#include "tree.h"

struct results {
    uint64_t *outputs[OUTPUTS]; // by thread
    uint64_t counters[COUNTERS], total;
};

enum { FIRST_TOTAL = 66 };

// Also settles the tree's open constants and marks the nodes that need a guard, so it comes before printing.
struct results run_model(struct program *program, const struct kernel *kernel, unsigned warp_size);

// The rest is for the model's own files.

typedef struct {
    bool has[MAX_THREADS];
} Set;

typedef struct {
    uint64_t of[MAX_THREADS];
} Values;

struct block {
    const struct kernel *kernel;
    struct results *results;
    int threads, warp_size;
    int64_t first_id;
    Values shared;
};

// One call of a function.
typedef struct frame {
    struct block *block;
    const struct function *function;
    Values *variables, private_array[MAX_PRIVATE], result;
    Set at_label[MAX_LABELS];
} Frame;

#define each(thread, frame, set)                                                                                       \
    for (int thread = 0; thread < (frame)->block->threads; thread++)                                                   \
        if ((set)->has[thread])

static inline bool is_empty(const Set *set) { return !memchr(set->has, true, sizeof set->has); }

Values evaluate(Frame *frame, Node *node, const Set *running);
// Moves the threads in which the condition holds out of `running`, and gives them.
Set take_where(Frame *frame, Node *condition, Set *running);
// Index `index` of an array of `length`, wrapped around if it lies outside.
uint64_t element(Node *access, uint64_t index, uint64_t length);
uint64_t arithmetic(Node *node, enum kind kind, enum type type, uint64_t a, uint64_t b);
Values call_function(struct block *block, const struct function *function, const Values *arguments, int count,
                     const Set *running);
