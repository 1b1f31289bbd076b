#include "kernel/clauses.h"

#include <heddle/impl/types.h>

#include "kernel/markers.h"
#include "kernel/reductions.h"
#include "kernel/variables.h"

static bool read_operation(struct reduction *reduction) {
    const char *text = ir_string_text(LLVMGetOperand(reduction->clause->marker, CLAUSE_OPERATION));
    for (reduction->operation = 0; reduction->operation < OPERATION_USER; reduction->operation++)
        if (g_strcmp0(text, operation_name(reduction->operation)) == 0) return true;
    error_at(reduction->clause->place, "hd_reduce has no operator '%s'", text ? text : "");
    remedy("use one of + * min max & | ^, or hd_reduce_with and a function");
    return false;
}

static bool check_type(const struct reduction *reduction) {
    struct place place = reduction->clause->place;
    const char *name = reduction->variable->name;
    unsigned parts = reduction->element_class == HD_IMPL_COMPLEX ? 2 : 1;
    bool is_number = reduction->element_class != HD_IMPL_OTHER && reduction->element_class != HD_IMPL_POINTER;
    if (!is_number && reduction->clause->delivers) {
        error_at(place, "hd_reduce_into needs a pointer to a standard arithmetic type, and '%s' is not one", name);
        remedy("point at the first number, and give the count of them");
    } else if (!is_number) {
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

static bool claim(struct variable *variable, const struct clause *clause) {
    bool is_constant = LLVMIsAGlobalVariable(variable->host) && LLVMIsGlobalConstant(variable->host);
    if (variable->role == ROLE_REDUCED || is_constant) {
        error_at(clause->place, "'%s' %s", variable->name, is_constant ? "is const" : "is in two reduction clauses");
        remedy("give each clause a variable of its own that can be assigned");
        return false;
    }
    variable->role = ROLE_REDUCED;
    return true;
}

static bool read_variable(struct kernel *kernel, struct reduction *reduction, GHashTable *declarations) {
    const struct clause *clause = reduction->clause;
    LLVMValueRef host = LLVMGetOperand(clause->marker, CLAUSE_VARIABLE);
    uint64_t bytes = 0;
    int64_t named_bytes = 0;
    if (!is_variable_address(host, &bytes) || !bytes ||
        !ir_is_integer(LLVMGetOperand(clause->marker, CLAUSE_BYTES), &named_bytes) || bytes != (uint64_t)named_bytes) {
        error_at(clause->place, "a reduction needs a whole variable of a fixed size, not a member, an element, a "
                                "variable-length array, a _Thread_local variable or what a pointer points to");
        remedy("reduce into a local variable, and store it after the kernel, or give a pointer to hd_reduce_into");
        return false;
    }
    reduction->variable = kernel_variable(kernel, host, declarations);
    return claim(reduction->variable, clause);
}

static bool body_only_reads(const struct kernel *kernel, LLVMValueRef host, LLVMModuleRef device) {
    LLVMValueRef call = kernel->statement->call, body = LLVMGetNamedFunction(device, ir_callee_name(call));
    for (unsigned k = 0; k < LLVMGetNumArgOperands(call); k++)
        if (LLVMGetOperand(call, k) == host)
            ir_foreach_user(user, LLVMGetParam(body, k))
                if (!ir_is(user, LLVMLoad) && !ir_calls(user, MARKER_CLAUSE_INTO)) return false;
    return true;
}

// The variable then stands for what it points to.
static bool read_pointer(struct kernel *kernel, struct reduction *reduction, GHashTable *declarations,
                         LLVMModuleRef device) {
    const struct clause *clause = reduction->clause;
    LLVMValueRef host = LLVMGetOperand(clause->marker, CLAUSE_VARIABLE),
                 count = LLVMGetOperand(clause->marker, CLAUSE_COUNT);
    uint64_t bytes;
    if (LLVMIsAConstant(host) || !is_variable_address(host, &bytes) || bytes != sizeof(void *) ||
        !body_only_reads(kernel, host, device)) {
        error_at(
            clause->place,
            "hd_reduce_into needs a local pointer variable, which the kernel neither assigns nor takes the address of");
        remedy("copy the pointer to such a variable, and index it in the kernel");
        return false;
    }
    struct variable *variable = reduction->variable = kernel_variable(kernel, host, declarations);
    int64_t known = 0;
    if (!ir_is_integer(count, &known) || known <= 0) reduction->count = kernel_variable(kernel, count, declarations);
    variable->is_pointed_to = true;
    variable->bytes = reduction->count ? 0 : (uint64_t)MIN(known, HD_MAX_RESULT_BYTES + 1) * reduction->element_bytes;
    variable->alignment = MAX(reduction->element_bytes / (reduction->element_class == HD_IMPL_COMPLEX ? 2 : 1), 1);
    return claim(variable, clause);
}

static void place_variable(struct kernel *kernel, const struct reduction *reduction) {
    struct variable *variable = reduction->variable;
    variable->offset = round_up(kernel->result_bytes, variable->alignment);
    kernel->result_bytes = variable->offset + variable->bytes;
    kernel->result_alignment = MAX(kernel->result_alignment, variable->alignment);
    if (kernel->result_bytes <= HD_MAX_RESULT_BYTES && variable->alignment <= HD_MAX_ALIGNMENT) return;
    error_at(reduction->clause->place,
             "with '%s', each thread's partial results are over the limit of 64 KiB, or aligned to more than 256 bytes",
             variable->name);
    remedy("allocate it with hd_new, and update it with hd_atomic_add");
}

// The variable whose size is not known comes last.
static void lay_out_result(struct kernel *kernel) {
    each(struct reduction *, reduction, kernel->reductions) {
        if (reduction->count && kernel->sized_at_launch) {
            error_at(reduction->clause->place,
                     "only one reduction of a kernel can have a count that is not a constant");
            remedy("make '%s' and '%s' parts of one array", kernel->sized_at_launch->variable->name,
                   reduction->variable->name);
        }
        if (reduction->count) kernel->sized_at_launch = reduction;
        else place_variable(kernel, reduction);
    }
    if (!kernel->sized_at_launch) {
        kernel->result_bytes = round_up(kernel->result_bytes, kernel->result_alignment);
        return;
    }
    place_variable(kernel, kernel->sized_at_launch);
    kernel->result_alignment = MAX(kernel->result_alignment, sizeof(uint32_t));
}

void read_clauses(struct kernel *kernel, GHashTable *declarations, LLVMModuleRef device) {
    each(struct clause *, clause, kernel->statement->clauses) {
        int64_t type = 0;
        ir_is_integer(LLVMGetOperand(clause->marker, CLAUSE_TYPE), &type);
        struct reduction reduction = {clause, NULL, OPERATION_USER, (int)(type / 256), (unsigned)(type % 256), NULL};
        bool is_read = clause->delivers ? read_pointer(kernel, &reduction, declarations, device)
                                        : read_variable(kernel, &reduction, declarations);
        if (!is_read || (!clause->combiner && !(read_operation(&reduction) && check_type(&reduction)))) continue;
        kernel->order_matters |= clause->combiner || is_floating(&reduction);
        kernel->delivers |= clause->delivers;
        kernel->gives_value |= !clause->delivers;
        list_add(kernel->reductions, g_memdup2(&reduction, sizeof reduction));
    }
    lay_out_result(kernel);
}
