// Makes the program of a seed. No two arguments of one call may both draw numbers: C leaves their order open, and a
// seed must give the same program whichever compiler built the generator.
#pragma once

#include "tree.h"

// How large a kernel is drawn.
struct scale {
    int least_statements, most_statements;
    int detail; // the percentage of expressions that are more than a few bits of the hash
    int most_cost;
};

typedef struct generator {
    GRand *random;
    struct program *program;
    struct kernel *kernel;
    const struct scale *scale;
    struct function *function;
    int statements_left;
    bool may_call_warp, may_read_shared, has_barriers;
    bool is_tangled; // gotos lead anywhere, so the function has no warp calls or barriers
    unsigned labels_placed, labels_wanted;
    const struct variable *hash, *fuel;
} Generator;

struct program *generate_program(unsigned seed);

static inline int below(Generator *generator, int limit) { return g_rand_int_range(generator->random, 0, limit); }
static inline bool chance(Generator *generator, int percent) { return below(generator, 100) < percent; }
static inline bool is_plain(Generator *generator) { return !chance(generator, generator->scale->detail); }
static inline bool in_kernel(const Generator *generator) { return generator->function == generator->kernel->function; }
static inline enum type integer_type(Generator *generator) { return below(generator, U64 + 1); }
#define ONE_OF(generator, ...)                                                                                         \
    ((const int64_t[]){__VA_ARGS__})[below(generator, sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t))]

static inline Node *essential(Node *node) {
    node->is_essential = true;
    return node;
}

static inline enum spread branch_spread(Generator *generator) {
    return ONE_OF(generator, PER_BLOCK, PER_ROW, PER_LANE, PER_LANE, PER_LANE);
}

// Building blocks, which draw no numbers.
Node *new_node(Generator *generator, enum kind kind, enum type type, Node *first, Node *second);
Node *constant(Generator *generator, enum type type, int64_t value);
Node *use(Generator *generator, const struct variable *variable);
Node *cast(Generator *generator, enum type type, Node *value);
Node *binary(Generator *generator, enum kind kind, Node *left, Node *right); // in the type of `left`, promoted
Node *with_constant(Generator *generator, enum kind kind, Node *left, int64_t right);

int64_t near_wrap_point(Generator *generator);
Node *random_index(Generator *generator, enum spread spread, int depth);
Node *random_read(Generator *generator, enum spread spread);
Node *random_call(Generator *generator, int depth); // there must be a helper
Node *random_call_of(Generator *generator, const struct function *callee, int depth);
Node *random_shuffle(Generator *generator, Node *value);
Node *random_warp_call(Generator *generator, int depth);
Node *random_integer(Generator *generator, enum spread spread, int depth);
Node *random_value(Generator *generator, enum type type, enum spread spread, int depth);
Node *random_condition(Generator *generator, enum spread spread, int depth);

Node *statement(Generator *generator, enum kind kind, uint64_t value, Node *first, Node *second);
Node *assign(Generator *generator, const struct variable *variable, Node *value);
Node *mix_into_hash(Generator *generator, Node *value);
Node *random_effect(Generator *generator);

struct variable *add_variable(Generator *generator, const char *name, enum type type, enum spread spread);
Node *random_body(Generator *generator);
