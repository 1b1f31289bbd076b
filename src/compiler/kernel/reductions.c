#include "kernel/reductions.h"

#include <heddle/impl/types.h>
#include <math.h>

#include "ir/build.h"
#include "kernel/markers.h"
#include "kernel/variables.h"

const char *operation_name(enum operation operation) {
    static const char *const names[] = {"+", "*", "min", "max", "&", "|", "^", "its function"};
    return names[operation];
}

static bool read_operation(struct reduction *reduction) {
    const char *text = ir_string_text(LLVMGetOperand(reduction->clause->marker, CLAUSE_OPERATION));
    for (reduction->operation = 0; reduction->operation < OPERATION_USER; reduction->operation++)
        if (g_strcmp0(text, operation_name(reduction->operation)) == 0) return true;
    error_at(reduction->clause->place, "hd_reduce has no operator '%s'", text ? text : "");
    remedy("use one of + * min max & | ^, or hd_reduce_with and a function");
    return false;
}

static bool is_floating(const struct reduction *reduction) {
    return reduction->element_class == HD_IMPL_REAL || reduction->element_class == HD_IMPL_COMPLEX;
}

static bool check_type(const struct reduction *reduction) {
    struct place place = reduction->clause->place;
    const char *name = reduction->variable->name;
    unsigned parts = reduction->element_class == HD_IMPL_COMPLEX ? 2 : 1;
    if (reduction->element_class == HD_IMPL_OTHER || reduction->element_class == HD_IMPL_POINTER) {
        error_at(place,
                 "hd_reduce needs a variable of a standard arithmetic type or an array of them, and '%s' is neither",
                 name);
        remedy("use hd_reduce_with and a function that combines two values");
    } else if (is_floating(reduction) && reduction->element_bytes / parts > 8) {
        error_at(place, "a kernel cannot do long double arithmetic, which reducing '%s' needs", name);
        remedy("use double");
    } else if (is_floating(reduction) && reduction->operation >= (parts == 2 ? OPERATION_MIN : OPERATION_AND)) {
        error_at(place, "hd_reduce cannot apply '%s' to '%s', which is %s", operation_name(reduction->operation), name,
                 parts == 2 ? "complex" : "floating-point");
        remedy("use another operator or type, or hd_reduce_with and a function");
    } else {
        return true;
    }
    return false;
}

static struct variable *read_variable(struct kernel *kernel, const struct clause *clause, GHashTable *declarations) {
    LLVMValueRef host = LLVMGetOperand(clause->marker, CLAUSE_VARIABLE);
    uint64_t bytes = 0;
    int64_t named_bytes = 0;
    if (!is_variable_address(host, &bytes) || !bytes ||
        !ir_is_integer(LLVMGetOperand(clause->marker, CLAUSE_BYTES), &named_bytes) || bytes != (uint64_t)named_bytes) {
        error_at(clause->place, "a reduction needs a whole variable of a fixed size, not a member, an element, a "
                                "variable-length array, a _Thread_local variable or what a pointer points to");
        remedy("reduce into a local variable, and store it after the kernel");
        return NULL;
    }
    struct variable *variable = kernel_variable(kernel, host, declarations);
    bool is_constant = LLVMIsAGlobalVariable(host) && LLVMIsGlobalConstant(host);
    if (variable->role == ROLE_REDUCED || is_constant) {
        error_at(clause->place, "'%s' %s", variable->name, is_constant ? "is const" : "is in two reduction clauses");
        remedy("give each clause a variable of its own that can be assigned");
        return NULL;
    }
    variable->role = ROLE_REDUCED;
    variable->offset = round_up(kernel->result_bytes, variable->alignment);
    kernel->result_bytes = variable->offset + variable->bytes;
    kernel->result_alignment = MAX(kernel->result_alignment, variable->alignment);
    if (kernel->result_bytes <= KERNEL_VARIABLE_LIMIT && variable->alignment <= HD_MAX_ALIGNMENT) return variable;
    error_at(clause->place,
             "with '%s', each thread's partial results are over the limit of 64 KiB, or aligned to more "
             "than 256 bytes",
             variable->name);
    remedy("allocate it with hd_new, and update it with hd_atomic_add");
    return NULL;
}

void read_clauses(struct kernel *kernel, GHashTable *declarations) {
    each(struct clause *, clause, kernel->statement->clauses) {
        int64_t type = 0;
        ir_is_integer(LLVMGetOperand(clause->marker, CLAUSE_TYPE), &type);
        struct reduction reduction = {clause, read_variable(kernel, clause, declarations), OPERATION_USER,
                                      (int)(type / 256), (unsigned)(type % 256)};
        if (!reduction.variable || (!clause->combiner && !(read_operation(&reduction) && check_type(&reduction))))
            continue;
        kernel->order_matters |= clause->combiner || is_floating(&reduction);
        list_add(kernel->reductions, g_memdup2(&reduction, sizeof reduction));
    }
    kernel->result_bytes = round_up(kernel->result_bytes, kernel->result_alignment);
}

// A complex number is a vector of its two parts.
static LLVMTypeRef element_type(const struct reduction *reduction) {
    if (!is_floating(reduction)) return ir_int(reduction->element_bytes * 8);
    bool is_complex = reduction->element_class == HD_IMPL_COMPLEX;
    LLVMTypeRef part = reduction->element_bytes == (is_complex ? 8 : 4) ? LLVMFloatTypeInContext(ir_context())
                                                                        : LLVMDoubleTypeInContext(ir_context());
    return is_complex ? LLVMVectorType(part, 2) : part;
}

// -0.0 rather than 0.0, because only it leaves every sum unchanged.
static LLVMValueRef floating_identity(enum operation operation, LLVMTypeRef type) {
    static const double identities[] = {-0.0, 1, INFINITY, -INFINITY};
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind) return LLVMConstReal(type, identities[operation]);
    LLVMTypeRef part = LLVMGetElementType(type);
    return LLVMConstVector(IR_VALUES(LLVMConstReal(part, identities[operation]), LLVMConstReal(part, -0.0)));
}

static LLVMValueRef identity(LLVMBuilderRef builder, const struct reduction *reduction) {
    LLVMTypeRef type = element_type(reduction);
    if (is_floating(reduction)) return floating_identity(reduction->operation, type);
    LLVMValueRef one = ir_constant(type, 1),
                 ones = reduction->element_class == HD_IMPL_BOOL ? one : LLVMConstAllOnes(type);
    bool is_signed = reduction->element_class == HD_IMPL_SIGNED;
    LLVMValueRef greatest = is_signed ? LLVMBuildLShr(builder, ones, one, "") : ones;
    switch (reduction->operation) {
    case OPERATION_MULTIPLY: return one;
    case OPERATION_AND: return ones;
    case OPERATION_MIN: return greatest;
    case OPERATION_MAX: return is_signed ? LLVMBuildNot(builder, greatest, "") : LLVMConstNull(type);
    default: return LLVMConstNull(type);
    }
}

static LLVMValueRef complex_product(LLVMBuilderRef builder, LLVMValueRef x, LLVMValueRef y) {
    LLVMValueRef a = LLVMBuildExtractElement(builder, x, ir_i32(0), "");
    LLVMValueRef b = LLVMBuildExtractElement(builder, x, ir_i32(1), "");
    LLVMValueRef c = LLVMBuildExtractElement(builder, y, ir_i32(0), "");
    LLVMValueRef d = LLVMBuildExtractElement(builder, y, ir_i32(1), "");
    LLVMValueRef ac = LLVMBuildFMul(builder, a, c, ""), bd = LLVMBuildFMul(builder, b, d, "");
    LLVMValueRef ad = LLVMBuildFMul(builder, a, d, ""), bc = LLVMBuildFMul(builder, b, c, "");
    x = LLVMBuildInsertElement(builder, x, LLVMBuildFSub(builder, ac, bd, ""), ir_i32(0), "");
    return LLVMBuildInsertElement(builder, x, LLVMBuildFAdd(builder, ad, bc, ""), ir_i32(1), "");
}

static LLVMValueRef combination(LLVMBuilderRef builder, const struct reduction *reduction, LLVMValueRef a,
                                LLVMValueRef b) {
    enum operation operation = reduction->operation;
    if (operation == OPERATION_MIN || operation == OPERATION_MAX) {
        // Unlike minnum, minimumnum says which zero it gives, so every device agrees.
        bool is_max = operation == OPERATION_MAX;
        const char *name = is_max ? "llvm.umax" : "llvm.umin";
        if (reduction->element_class == HD_IMPL_SIGNED) name = is_max ? "llvm.smax" : "llvm.smin";
        if (reduction->element_class == HD_IMPL_REAL) name = is_max ? "llvm.maximumnum" : "llvm.minimumnum";
        return ir_call_intrinsic(builder, name, IR_TYPES(LLVMTypeOf(a)), IR_VALUES(a, b));
    }
    if (reduction->element_class == HD_IMPL_COMPLEX && operation == OPERATION_MULTIPLY)
        return complex_product(builder, a, b);
    if (is_floating(reduction))
        return LLVMBuildBinOp(builder, operation == OPERATION_ADD ? LLVMFAdd : LLVMFMul, a, b, "");
    if (reduction->element_class == HD_IMPL_BOOL && operation == OPERATION_ADD) operation = OPERATION_OR;
    switch (operation) {
    case OPERATION_ADD: return LLVMBuildAdd(builder, a, b, "");
    case OPERATION_MULTIPLY: return LLVMBuildMul(builder, a, b, "");
    case OPERATION_AND: return LLVMBuildAnd(builder, a, b, "");
    case OPERATION_OR: return LLVMBuildOr(builder, a, b, "");
    default: return LLVMBuildXor(builder, a, b, "");
    }
}

// Sets each element of `into` to the identity, or with `from` to the combination.
static void build_elementwise(LLVMBuilderRef builder, const struct reduction *reduction, LLVMValueRef into,
                              LLVMValueRef from) {
    LLVMTypeRef type = element_type(reduction);
    unsigned alignment = MIN(reduction->element_bytes, reduction->variable->alignment);
    int64_t count = (int64_t)(reduction->variable->bytes / reduction->element_bytes);
    struct ir_counted_loop loop = count > 1 ? ir_begin_loop(builder, ir_i64(count)) : (struct ir_counted_loop){0};
    LLVMValueRef index = count > 1 ? loop.index : ir_i64(0), value;
    into = LLVMBuildInBoundsGEP2(builder, type, into, &index, 1, "");
    if (from) {
        LLVMValueRef a = ir_load(builder, type, into, alignment);
        from = LLVMBuildInBoundsGEP2(builder, type, from, &index, 1, "");
        value = combination(builder, reduction, a, ir_load(builder, type, from, alignment));
    } else {
        value = identity(builder, reduction);
    }
    ir_store(builder, value, into, alignment);
    if (count > 1) ir_end_loop(builder, loop);
}

void build_identity(LLVMBuilderRef builder, const struct reduction *reduction, LLVMValueRef into) {
    build_elementwise(builder, reduction, into, NULL);
}

void build_combination(LLVMBuilderRef builder, const struct reduction *reduction, LLVMValueRef into,
                       LLVMValueRef from) {
    build_elementwise(builder, reduction, into, from);
}
