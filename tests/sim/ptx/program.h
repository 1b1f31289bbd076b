// What load/ makes of a kernel, and run/ runs: simple operations on the numbered slots of a thread's frame.
// A slot has 64 bits, and those above a value's width mean nothing. A predicate is bit 0.
#pragma once

#include "ptx.h"

#include <string.h>

enum { WARP_SIZE = 32 };

// The state spaces have addresses that do not overlap, so that one used in the wrong space faults. The generic address
// is PTX_WINDOWS_START further on. Constant variables have their device addresses, in their space and as generic ones.
enum space { SPACE_GENERIC, SPACE_SHARED, SPACE_LOCAL, SPACE_PARAMETER, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_COUNT };
enum {
    SPACE_BYTES = 1 << 24,
    DYNAMIC_SHARED_START = SPACE_SHARED * SPACE_BYTES + SPACE_BYTES / 2, // static variables lie just below
    LOCAL_START = SPACE_LOCAL * SPACE_BYTES,
    PARAMETER_START = SPACE_PARAMETER * SPACE_BYTES,
};
extern const char *const ptx_space_names[SPACE_COUNT];

// The variant of a memory operation is its space and these.
enum { ACCESS_SPACE = 7, ACCESS_STORES = 8, ACCESS_ATOMIC = 16, ACCESS_WATCHED = 32, ACCESS_BYTES_SHIFT = 8 };

enum slot {
    SLOT_NONE,
    SLOT_THREAD,
    SLOT_BLOCK = SLOT_THREAD + 3,
    SLOT_BLOCK_SIZE = SLOT_BLOCK + 3,
    SLOT_GRID_SIZE = SLOT_BLOCK_SIZE + 3,
    SLOT_LANE = SLOT_GRID_SIZE + 3,
    SLOT_WARP,
    SLOT_DYNAMIC_SHARED_BYTES,
    FIXED_SLOTS
};

// The variant of a comparison is the set of relations that make it true.
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

enum meeting {
    MEET_ONLY,
    MEET_SHUFFLE_UP,
    MEET_SHUFFLE_DOWN,
    MEET_SHUFFLE_BUTTERFLY,
    MEET_SHUFFLE_INDEX,
    MEET_ALL,
    MEET_ANY,
    MEET_UNIFORM,
    MEET_BALLOT,
    MEET_MATCH_ANY_32,
    MEET_MATCH_ANY_64,
    MEET_MATCH_ALL_32,
    MEET_MATCH_ALL_64,
};

// The lane that a shuffle reads, or -1 if that is out of range. `control` is its operand b, with c in the bits above 8.
static inline int shuffle_source(enum meeting kind, int lane, uint64_t control) {
    int distance = control % WARP_SIZE, clamp = (control >> 8) % WARP_SIZE, segment = (control >> 16) % WARP_SIZE;
    int first = lane & segment, limit = first | (clamp & ~segment);
    if (kind == MEET_SHUFFLE_UP) return lane - distance >= limit ? lane - distance : -1;
    int source = kind == MEET_SHUFFLE_DOWN        ? lane + distance
                 : kind == MEET_SHUFFLE_BUTTERFLY ? lane ^ distance
                                                  : first | (distance & ~segment);
    return source <= limit ? source : -1;
}

enum barrier_kind { BARRIER_SYNC, BARRIER_ARRIVE, BARRIER_COUNT, BARRIER_AND, BARRIER_OR, BARRIER_ALIGNED = 8 };

// Each is a name and the value that it gives d, in terms of the slots a, b and c.
// clang-format off
#define PURE_OPERATIONS(X)                                                                                             \
    X(MOVE, a)                                                                                                         \
    X(ZERO_EXTEND_8, (uint8_t)a)                                                                                       \
    X(ZERO_EXTEND_16, (uint16_t)a)                                                                                     \
    X(ZERO_EXTEND_32, (uint32_t)a)                                                                                     \
    X(SIGN_EXTEND_8, (int64_t)(a << 56) >> 56)                                                                         \
    X(SIGN_EXTEND_16, (int16_t)a)                                                                                      \
    X(SIGN_EXTEND_32, (int32_t)a)                                                                                      \
    X(ADD, a + b)                                                                                                      \
    X(SUBTRACT, a - b)                                                                                                 \
    X(MULTIPLY, a * b)                                                                                                 \
    X(MULTIPLY_ADD, a * b + c)                                                                                         \
    X(WIDE_MULTIPLY_U32, (uint64_t)(uint32_t)a * (uint32_t)b)                                                          \
    X(WIDE_MULTIPLY_S32, (int64_t)(int32_t)a * (int32_t)b)                                                             \
    X(AND, a & b)                                                                                                      \
    X(OR, a | b)                                                                                                       \
    X(XOR, a ^ b)                                                                                                      \
    X(SHIFT_LEFT, (uint32_t)b < 64 ? a << (b & 63) : 0)                                                                \
    X(SHIFT_RIGHT_U32, (uint32_t)b < 32 ? (uint32_t)a >> (b & 31) : 0)                                                 \
    X(SHIFT_RIGHT_U64, (uint32_t)b < 64 ? a >> (b & 63) : 0)                                                           \
    X(SHIFT_RIGHT_S32, (int32_t)a >> ((uint32_t)b < 32 ? b & 31 : 31))                                                 \
    X(SHIFT_RIGHT_S64, (int64_t)a >> ((uint32_t)b < 64 ? b & 63 : 63))                                                 \
    X(SELECT, b ^ ((a ^ b) & -(c & 1)))                                                                                \
    X(ADD_F32, f32_result(as_f32(a) + as_f32(b)))                                                                      \
    X(ADD_F64, f64_bits(as_f64(a) + as_f64(b)))                                                                        \
    X(SUBTRACT_F32, f32_result(as_f32(a) - as_f32(b)))                                                                 \
    X(SUBTRACT_F64, f64_bits(as_f64(a) - as_f64(b)))                                                                   \
    X(MULTIPLY_F32, f32_result(as_f32(a) * as_f32(b)))                                                                 \
    X(MULTIPLY_F64, f64_bits(as_f64(a) * as_f64(b)))                                                                   \
    X(DIVIDE_F32, f32_result(as_f32(a) / as_f32(b)))                                                                   \
    X(DIVIDE_F64, f64_bits(as_f64(a) / as_f64(b)))                                                                     \
    X(FUSED_F32, f32_result(fmaf(as_f32(a), as_f32(b), as_f32(c))))                                                    \
    X(FUSED_F64, f64_bits(fma(as_f64(a), as_f64(b), as_f64(c))))                                                       \
    X(F32_TO_F64, f64_bits(as_f32(a)))                                                                                 \
    X(F64_TO_F32, f32_result((float)as_f64(a)))                                                                        \
    X(HELPER, operation->helper(a, b, c, operation->variant))

// Each is a name and the number of the bit of the variant that it gives d.
#define COMPARISONS(X)                                                                                                 \
    X(COMPARE_U32, ((uint32_t)a > (uint32_t)b) + ((uint32_t)a >= (uint32_t)b))                                         \
    X(COMPARE_U64, (a > b) + (a >= b))                                                                                 \
    X(COMPARE_S32, ((int32_t)a > (int32_t)b) + ((int32_t)a >= (int32_t)b))                                             \
    X(COMPARE_S64, ((int64_t)a > (int64_t)b) + ((int64_t)a >= (int64_t)b))                                             \
    X(COMPARE_F32, float_relation(as_f32(a), as_f32(b)))                                                               \
    X(COMPARE_F64, float_relation(as_f64(a), as_f64(b)))

// The address is a + offset. A store stores b.
#define LOADS(X)                                                                                                       \
    X(LOAD_U8, uint8_t) X(LOAD_U16, uint16_t) X(LOAD_U32, uint32_t) X(LOAD_64, uint64_t)                               \
    X(LOAD_S8, int8_t) X(LOAD_S16, int16_t) X(LOAD_S32, int32_t)
#define STORES(X) X(STORE_8, uint8_t) X(STORE_16, uint16_t) X(STORE_32, uint32_t) X(STORE_64, uint64_t)

#define OTHER_OPERATIONS(X)                                                                                            \
    X(ATOMIC, "d = [a], and [a] = helper(d, b, c, whether that is global memory)")                                     \
    X(ALIGNED, "d = a + offset, which must be a multiple of the variant")                                              \
    X(COPY_LOCAL, "copies c bytes of local memory from b to a")                                                        \
    X(POISON_LOCAL, "b bytes from a")                                                                                  \
    X(POISON_SLOTS, "`site` slots from `offset`")                                                                      \
    X(JUMP, "by `offset` operations")                                                                                  \
    X(JUMP_IF, "unless predicate a equals the variant")                                                                \
    X(JUMP_INDEXED, "as jump number a of the `site` that follow")                                                      \
    X(CALL, "jumps, and keeps the way back in d")                                                                      \
    X(RETURN, "to a")                                                                                                  \
    X(MEET, "the variant is an enum meeting, a the value, b a shuffle's control and c the member mask")                \
    X(BARRIER, "the variant is an enum barrier_kind, a the barrier, b the thread count or 0, c the predicate")         \
    X(EXIT, "")                                                                                                        \
    X(TRAP, "")                                                                                                        \
    X(END, "returns from a .noreturn function")

enum code {
#define X(name, ...) OP_##name,
    PURE_OPERATIONS(X) COMPARISONS(X) LOADS(X) STORES(X) OTHER_OPERATIONS(X)
#undef X
#define X(name, ...) OP_##name##_THEN_JUMP,
    COMPARISONS(X)
#undef X
};
// clang-format on

// Computes what is too rare to have an operation of its own.
typedef uint64_t helper(uint64_t a, uint64_t b, uint64_t c, unsigned variant);
#define UNUSED __attribute__((unused))
#define HELPER(name)                                                                                                   \
    static uint64_t name(UNUSED uint64_t a, UNUSED uint64_t b, UNUSED uint64_t c, UNUSED unsigned variant)

struct operation {
    uint16_t code, variant;
    uint32_t d, a, b, c; // d is written and the others are read
    uint32_t site;       // where a memory operation remembers its last range. The first sites are the spaces.
    union {
        int64_t offset;
        helper *helper;
    };
};

// A slot that holds one value throughout a launch: `value`, or else what `bytes` bytes of parameters at that offset do.
struct constant {
    uint32_t slot;
    uint8_t bytes;
    bool is_signed;
    uint64_t value;
};

// A kernel with its own copy of every function that it calls. As none is recursive, each has fixed slots and addresses.
struct program {
    struct ptx_entry entry;
    const struct ptx_module *module;
    struct operation *operations;
    uint32_t *lines; // of each operation
    struct constant *constants;
    uint32_t start, constant_count, slot_count, site_count;
    bool reads_noncoherently;
};

bool ptx_is_constant(const struct ptx_module *module, uint64_t address);

static inline float as_f32(uint64_t bits) {
    uint32_t low = bits;
    float value;
    memcpy(&value, &low, sizeof value);
    return value;
}

static inline double as_f64(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t f32_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline uint64_t f64_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// Single-precision instructions keep neither the sign nor the payload of a NaN.
static inline uint64_t f32_result(float value) { return __builtin_isnan(value) ? 0x7fffffff : f32_bits(value); }

static inline uint64_t flush_f32(uint64_t bits) { return bits & 0x7f800000 ? bits : bits & 0x80000000; }

static inline uint64_t low_bits(unsigned count) { return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX; }

static inline uint64_t extend_bits(uint64_t value, unsigned count, bool is_signed) {
    value &= low_bits(count);
    return is_signed && count && value >> (count - 1) ? value | ~low_bits(count) : value;
}

static inline uint64_t align_up(uint64_t value, uint64_t alignment) { return (value + alignment - 1) & -alignment; }
