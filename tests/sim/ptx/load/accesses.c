// Loads, stores, atomics, fences and address conversions. Memory is sequentially consistent, so that orderings, scopes
// and cache hints are checked for their spelling only.
#include "decode.h"

#define SCOPES "cta gpu sys"

struct address {
    enum space space;
    uint32_t base;
    int64_t offset;
    const struct symbol *variable;
};

static enum space take_space(struct loader *loader) {
    return SPACE_SHARED + take_any(loader, "shared local param global const");
}

static struct address read_address(struct loader *loader, enum space space) {
    struct reader *reader = &loader->reader;
    struct address address = {.space = space};
    next_operand(loader);
    expect(reader, "[");
    const struct symbol *pointer = peek_register(loader, &address.base);
    const char *name = at_number(reader) ? NULL : read_name(reader);
    if (!name) {
        address.base = literal(loader, read_literal(reader, U64));
    } else if (!pointer) {
        struct symbol *variable = look_up(loader->scope, name);
        if (!variable || variable->kind != VARIABLE) REJECT(loader, "'%s' is not a register or a variable", name);
        if (space && space != variable->space) REJECT(loader, "'%s' is in another state space", name);
        address.base = literal(loader, address_of(loader, variable) + (space ? 0 : generic_offset(variable->space)));
        address.variable = variable;
    } else if (bytes_of(pointer->type) != 8 && (bytes_of(pointer->type) != 4 || !space || space >= SPACE_GLOBAL)) {
        REJECT(loader, "'%s' is too narrow for this address", name);
    }
    address.offset = read_offset(reader);
    if (address.offset != (int32_t)address.offset) REJECT(loader, "an offset has only 32 bits");
    expect(reader, "]");

    if (pointer && bytes_of(pointer->type) == 4) {
        if (address.offset) address.base = compute(loader, OP_ADD, address.base, literal(loader, address.offset), 0);
        address.base = extend(loader, address.base, U32);
        address.offset = 0;
    }
    bool in_frame = address.variable ? address.variable->in_frame : !loader->function->is_entry;
    if (space == SPACE_PARAMETER && in_frame) address.space = SPACE_LOCAL;
    return address;
}

static struct operation access_to(struct loader *loader, enum code code, const struct address *address,
                                  unsigned flags) {
    bool has_window = address->space == SPACE_SHARED || address->space == SPACE_LOCAL ||
                      (address->space == SPACE_PARAMETER && !(flags & ACCESS_STORES));
    return (struct operation){.code = code,
                              .variant = address->space | flags,
                              .a = address->base,
                              .site = has_window ? address->space : loader->program.site_count++,
                              .offset = address->offset};
}

struct vector {
    enum type type;
    unsigned count;
    uint32_t elements[4];
};

static struct vector take_vector(struct loader *loader) {
    struct vector vector = {.count = 1u << (take_any(loader, "v2 v4") + 1)};
    vector.type = take_type(loader, BITS | NUMBERS | FLOATS | ONLY(B8) | ONLY(U8) | ONLY(S8));
    if (vector.count * bytes_of(vector.type) > 16) REJECT(loader, "a vector has at most 128 bits");
    return vector;
}

static void read_elements(struct loader *loader, struct vector *vector, bool targets) {
    bool braces = open_list(loader, "{");
    if (vector->count > 1 && !braces) REJECT(loader, "expected a vector in braces");
    unsigned bytes;
    for (unsigned i = 0; i < vector->count; i++)
        vector->elements[i] =
            targets ? read_wide_target(loader, vector->type, &bytes) : read_wide_source(loader, vector->type);
    if (braces) close_list(loader, "}");
}

// A vector is aligned as a whole, and then moves element by element.
static void check_vector(struct loader *loader, const struct vector *vector, struct address *address) {
    if (vector->count == 1) return;
    address->base = compute_variant(loader, OP_ALIGNED, vector->count * bytes_of(vector->type), address->base, 0, 0);
    operation_at(loader, loader->operations->len - 1)->offset = address->offset;
    address->offset = 0;
}

// Returns whether the access is a weak one.
static bool take_ordering(struct loader *loader, enum space space, const char *orderings) {
    bool may_be_shared = space == SPACE_GENERIC || space == SPACE_GLOBAL || space == SPACE_SHARED;
    if (may_be_shared && take_any(loader, orderings) >= 0) return take_one(loader, SCOPES), false;
    if (may_be_shared && take(loader, "volatile")) return false;
    take(loader, "weak");
    return true;
}

static bool load_known_parameter(struct loader *loader, const struct vector *vector, const struct address *address) {
    if (address->space != SPACE_PARAMETER || !address->variable) return false;
    int64_t offset = address->variable->address - PARAMETER_START + address->offset;
    unsigned bytes = bytes_of(vector->type), total = bytes * vector->count;
    if (offset < 0 || offset & (total - 1) || offset + total > loader->program.entry.parameter_bytes) return false;
    for (unsigned i = 0; i < vector->count; i++)
        assign(loader, vector->elements[i], parameter_value(loader, offset + i * bytes, vector->type));
    return true;
}

DECODER(load) {
    enum space space = take_space(loader);
    bool weak = take_ordering(loader, space, "relaxed acquire");
    bool noncoherent = variant || (weak && space == SPACE_GLOBAL && take(loader, "nc"));
    if (weak) take_any(loader, noncoherent ? "ca cg cs" : "ca cg cs lu cv");
    struct vector vector = take_vector(loader);
    read_elements(loader, &vector, true);
    struct address address = read_address(loader, space);
    if (load_known_parameter(loader, &vector, &address)) return;

    loader->program.reads_noncoherently |= noncoherent;
    check_vector(loader, &vector, &address);
    unsigned bytes = bytes_of(vector.type);
    enum code code = (is_signed(vector.type) && bytes < 8 ? OP_LOAD_S8 : OP_LOAD_U8) + __builtin_ctz(bytes);
    struct operation operation = access_to(loader, code, &address, noncoherent ? ACCESS_WATCHED : 0);
    for (unsigned i = 0; i < vector.count; i++, operation.offset += bytes)
        emit(loader, operation)->d = vector.elements[i];
}

DECODER(store) {
    enum space space = take_space(loader);
    if (space == SPACE_CONSTANT) REJECT(loader, "constant memory is read-only");
    if (take_ordering(loader, space, "relaxed release")) take_any(loader, "wb cg cs wt");
    struct vector vector = take_vector(loader);
    struct address address = read_address(loader, space);
    read_elements(loader, &vector, false);

    check_vector(loader, &vector, &address);
    unsigned bytes = bytes_of(vector.type);
    struct operation operation = access_to(loader, OP_STORE_8 + __builtin_ctz(bytes), &address, ACCESS_STORES);
    for (unsigned i = 0; i < vector.count; i++, operation.offset += bytes)
        emit(loader, operation)->b = vector.elements[i];
}

// Each gives the new contents from the old, a, which is extended with zeros, and from operands that are extended by
// their type. The variant says whether the memory is global.
HELPER(atomic_and) { return a & b; }
HELPER(atomic_or) { return a | b; }
HELPER(atomic_xor) { return a ^ b; }
HELPER(atomic_exchange) { return b; }
HELPER(atomic_swap_if_equal) { return a == b ? c : a; }
HELPER(atomic_increment) { return a >= b ? 0 : a + 1; }
HELPER(atomic_decrement) { return !a || a > b ? b : a - 1; }
HELPER(atomic_add) { return a + b; }
HELPER(atomic_add_f16) { return half_bits(half_value(a) + half_value(b)); }
HELPER(atomic_add_f16x2) { return atomic_add_f16(a, b, 0, 0) | atomic_add_f16(a >> 16, b >> 16, 0, 0) << 16; }
HELPER(atomic_add_f64) { return f64_bits(as_f64(a) + as_f64(b)); }
HELPER(atomic_add_f32) {
    if (!variant) return f32_result(as_f32(a) + as_f32(b));
    return flush_f32(f32_result(as_f32(flush_f32(a)) + as_f32(flush_f32(b))));
}
HELPER(atomic_min_unsigned) { return MIN(a, b); }
HELPER(atomic_max_unsigned) { return MAX(a, b); }
HELPER(atomic_min_s32) { return MIN((int32_t)a, (int32_t)b); }
HELPER(atomic_max_s32) { return MAX((int32_t)a, (int32_t)b); }
HELPER(atomic_min_s64) { return MIN((int64_t)a, (int64_t)b); }
HELPER(atomic_max_s64) { return MAX((int64_t)a, (int64_t)b); }

static const struct update {
    const char *name;
    unsigned types;
    helper *helper;
    unsigned version;
} updates[] = {
    {"and", LONG_BITS, atomic_and, 0},
    {"or", LONG_BITS, atomic_or, 0},
    {"xor", LONG_BITS, atomic_xor, 0},
    {"exch", LONG_BITS, atomic_exchange, 0},
    {"cas", LONG_BITS, atomic_swap_if_equal, 0},
    {"cas", ONLY(B16), atomic_swap_if_equal, 63},
    {"inc", ONLY(U32), atomic_increment, 0},
    {"dec", ONLY(U32), atomic_decrement, 0},
    {"add", WORDS | ONLY(U64), atomic_add, 0},
    {"add", ONLY(F16), atomic_add_f16, 63},
    {"add", ONLY(F16X2), atomic_add_f16x2, 62},
    {"add", ONLY(F32), atomic_add_f32, 0},
    {"add", ONLY(F64), atomic_add_f64, 0},
    {"min", ONLY(U32) | ONLY(U64), atomic_min_unsigned, 0},
    {"max", ONLY(U32) | ONLY(U64), atomic_max_unsigned, 0},
    {"min", ONLY(S32), atomic_min_s32, 0},
    {"max", ONLY(S32), atomic_max_s32, 0},
    {"min", ONLY(S64), atomic_min_s64, 0},
    {"max", ONLY(S64), atomic_max_s64, 0},
};

static helper *take_update(struct loader *loader, enum type type) {
    if (ONLY(type) & HALVES) take_one(loader, "noftz");
    for (const struct update *update = updates; update < updates + G_N_ELEMENTS(updates); update++) {
        if (!(update->types & ONLY(type)) || !take(loader, update->name)) continue;
        require(loader, update->version, 0, "this atomic");
        return update->helper;
    }
    REJECT(loader, "there is no such atomic operation on this type");
}

// The variant says whether it has a result: atom has, and red has not.
DECODER(atomic) {
    int space = take_any(loader, "shared global");
    take_any(loader, variant ? "relaxed release acquire acq_rel" : "relaxed release");
    take_any(loader, SCOPES);
    enum type type = take_type(loader, BITS | NUMBERS | FLOATS | HALVES);
    helper *update = take_update(loader, type);
    if (!variant && (update == atomic_exchange || update == atomic_swap_if_equal))
        REJECT(loader, "red cannot exchange");

    uint32_t d = variant ? read_target(loader, type) : SLOT_NONE;
    struct address address = read_address(loader, space < 0 ? SPACE_GENERIC : space ? SPACE_GLOBAL : SPACE_SHARED);
    if (address.offset) address.base = compute(loader, OP_ADD, address.base, literal(loader, address.offset), 0);
    struct operation operation =
        access_to(loader, OP_ATOMIC, &address, ACCESS_STORES | ACCESS_ATOMIC | bytes_of(type) << ACCESS_BYTES_SHIFT);
    operation.d = d;
    operation.b = extend(loader, read_source(loader, type), type);
    if (update == atomic_swap_if_equal) operation.c = read_source(loader, type);
    operation.helper = update;
    emit(loader, operation);
}

// For the host's other threads, which may be running kernels or reading pinned memory.
HELPER(host_fence) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return 0;
}

DECODER(fence) {
    if (variant) take_any(loader, "sc acq_rel");
    if (take_one(loader, variant ? SCOPES : "cta gl sys")) compute_with(loader, host_fence, 0, 0, 0, 0);
}

static enum space take_named_space(struct loader *loader) {
    enum space space = take_space(loader);
    if (!space) REJECT(loader, "'%s' needs a state space", loader->instruction->text);
    if (space == SPACE_PARAMETER) require(loader, 77, 70, "a generic address of a parameter");
    return space;
}

DECODER(convert_address) {
    uint64_t offset = generic_offset(take_named_space(loader));
    if (take(loader, "to")) offset = -offset;
    struct operands o = read_operands(loader, take_type(loader, ONLY(U64)), 1);
    assign(loader, o.d, offset ? compute(loader, OP_ADD, o.a, literal(loader, offset), 0) : o.a);
}

// b is the module.
HELPER(is_in_space) {
    if (a >= PTX_WINDOWS_START) return (a - PTX_WINDOWS_START) / SPACE_BYTES == variant;
    return variant == (ptx_is_constant((const void *)b, a) ? SPACE_CONSTANT : SPACE_GLOBAL);
}

DECODER(test_space) {
    enum space space = take_named_space(loader);
    uint32_t d = read_target(loader, PRED), a = read_source(loader, U64);
    assign(loader, d, compute_with(loader, is_in_space, space, a, literal(loader, (uintptr_t)loader->module), 0));
}

DECODER(prefetch) {
    take_one(loader, "L1 L2");
    read_address(loader, take_space(loader));
}

const struct decoder memory_decoders[] = {
    {"ld", load, false},
    {"ldu", load, true},
    {"st", store, 0},
    {"cvta", convert_address, 0},
    {"atom", atomic, true},
    {"red", atomic, false},
    {"fence", fence, true},
    {"membar", fence, false},
    {"isspacep", test_space, 0},
    {"prefetch", prefetch, 0},
    {0},
};
