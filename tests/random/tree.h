// A generated program: many kernels, each a tree of statements and expressions.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// F32 and F64 hold only whole numbers that a float holds exactly, so the model treats them as I64.
enum type { I8, U8, I16, U16, I32, U32, I64, U64, F32, F64, TYPE_COUNT };

// What a value is meant to depend on. Each includes those before it.
enum spread { PER_BLOCK, PER_ROW, PER_LANE };

// clang-format off
enum kind {
    CONSTANT, VARIABLE, THREAD_NUMBER, CAST, FOLD, ROUNDED, CHOICE, BOTH, EITHER, CALL,
    ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, AND, OR, XOR, SHIFT_LEFT, SHIFT_RIGHT, MINIMUM, MAXIMUM,
    LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL, EQUAL, UNEQUAL,
    READ_TABLE, READ_PRIVATE, READ_SHARED, READ_OUTPUT,
    BALLOT, ANY, ALL, ACTIVE_MASK, SHUFFLE, SHUFFLE_UP, SHUFFLE_DOWN, SHUFFLE_XOR,

    BLOCK, ASSIGN, COPY_STRUCT, SHUFFLE_STRUCT, WRITE_FIELD, WRITE_PRIVATE, WRITE_SHARED, WRITE_OUTPUT, REDUCE,
    ATOMIC_ADD, BARRIER,
    IF, SWITCH, CASE, DEFAULT, FOR, WHILE, DO, BREAK, CONTINUE, RETURN, FINISH, GOTO, LABEL,
};

// A kernel's first variables. X, Y and Z are an hd_for's indices, innermost first, or the thread's in its block.
enum input { INPUT_ID, INPUT_X, INPUT_Y, INPUT_Z, FOR_INPUTS, INPUT_THREAD = FOR_INPUTS, INPUT_LANE, INPUT_WARP,
             INPUT_BLOCK, INPUT_GLOBAL_X, LAUNCH_INPUTS };
// clang-format on

enum { MAX_THREADS = 256, MAX_LABELS = 4, MAX_PRIVATE = 16, OUTPUTS = 3, COUNTERS = 8, FIELDS = 3, PARAMETERS = 3 };

struct variable {
    char name[16];
    enum type type;
    enum spread spread;
    unsigned slot;
    bool is_assignable; // by any statement, unlike inputs and loop counters
};

// Loops keep their condition, body and step in `operands`; IF its condition and two sides; SWITCH its value and body.
// SHUFFLE_STRUCT holds a shuffle of THREAD_NUMBER, which counts from 1 and so tells where the struct comes from.
typedef struct node {
    enum kind kind;
    enum type type;
    uint64_t value; // of a constant or case; a shuffle's width; the number of a label, output, struct, field or form
    struct node *operands[3];
    GPtrArray *statements;
    const struct variable *variable;
    const struct function *callee;
    bool is_hidden;    // a constant that the compiler cannot see
    bool uses_memory;  // a shuffle that is written with shared memory and hd_warp_sync
    bool is_open;      // a constant that the model sets to a value which the other operand really takes
    bool is_essential; // without it the program might hang or race
    bool needs_guard;  // the model saw it overflow, divide by 0, leave an array or read an absent lane
    bool is_reached;   // by some thread
    bool is_divergent; // reached by a thread without its neighbour
} Node;

struct function {
    unsigned number;
    GPtrArray *variables; // inputs or parameters first
    unsigned first_field; // two structs of FIELDS variables each
    enum type result, private_type;
    unsigned private_length;
    bool is_private_padded, calls_warp, has_barriers;
    Node *body;
};

struct axis {
    int64_t lower, count, step, slack; // the upper bound is `slack` past the least that gives `count` iterations
    int64_t blocks;
    bool is_hidden;
};

enum shared_form { SHARED_IN_KERNEL, SHARED_IN_FUNCTION, SHARED_BY_LAUNCH, SHARED_FORMS };

struct kernel {
    unsigned number;
    bool is_launch, calls_warp, has_barriers, is_dropped;
    bool counts_by_warps; // a thread's number comes from its warp and lane, not from x, y and z
    enum shared_form shared_form;
    int dimensions;
    struct axis axes[3];
    struct function *function;
    GPtrArray *helpers;
    enum type output_types[OUTPUTS], shared_type, total_type;
    int output_strides[OUTPUTS];
    bool fills_gaps; // a write to an output with a stride above 1 puts multiples of its value in the elements after it
    enum kind reduction; // CONSTANT for none
};

struct program {
    unsigned seed, warp_size;
    unsigned other_warp_size; // at which the check device runs it too; 0 if the warp size is pinned
    GPtrArray *kernels, *memory, *lists;
};

void *program_allocate(struct program *program, size_t bytes);
GPtrArray *program_list(struct program *program);
void program_free(struct program *program);

static inline bool is_real(enum type type) { return type >= F32; }
static inline bool is_signed(enum type type) { return type % 2 == 0 || is_real(type); }
static inline unsigned type_bits(enum type type) { return is_real(type) ? 64 : 8u << type / 2; }

static inline int written_members(const struct kernel *kernel, uint64_t output) {
    return kernel->fills_gaps ? MAX(kernel->output_strides[output], 1) : 1;
}

// Every value is kept extended to 64 bits as its type says.
uint64_t wrap(enum type type, uint64_t value);
int64_t block_threads(const struct kernel *kernel);
int64_t kernel_threads(const struct kernel *kernel);
bool contains(const Node *node, enum kind kind);
// Whether a node of the kind names the variable.
bool mentions(const Node *node, enum kind kind, const struct variable *variable);
