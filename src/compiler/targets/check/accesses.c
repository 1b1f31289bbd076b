#include "targets/check/accesses.h"

#include <llvm-c/DebugInfo.h>

#include "ir/build.h"
#include "kernel/library.h"
#include "targets/check/origins.h"
#include "targets/check/reads.h"

struct checker {
    const struct entry *entry;
    Origins *origins;
    // The latest site, if it reads; a struct's copy is a run of such sites.
    LLVMValueRef read, read_base;
};

static bool writes(struct hd_check_site site) {
    return site.access == HD_CHECK_WRITE || site.access == HD_CHECK_ATOMIC_WRITE;
}

// What is reached from the parameters but through no variable is Heddle's own code, such as loading an index.
static bool is_plainly_right(const struct entry *entry, LLVMValueRef pointer, struct hd_check_site site,
                             uint64_t bytes) {
    uint64_t offset;
    LLVMValueRef start = strip_offsets(entry, pointer, &offset);
    if (start == entry->arguments || start == entry->partial || start == entry->operand || start == entry->frame ||
        LLVMIsAAllocaInst(start))
        return true;
    const struct object *object = object_at(entry, start);
    if (!object || !bytes || offset > object->bytes || bytes > object->bytes - offset || offset % site.alignment)
        return false;
    return object->storage == HD_CHECK_LOCAL || object->storage == HD_CHECK_PARTIAL ||
           (!writes(site) && (object->storage == HD_CHECK_CAPTURED || object->storage == HD_CHECK_CONSTANT));
}

static void join_pieces(struct checker *checker, LLVMValueRef instruction, LLVMValueRef base, bool reads) {
    GArray *sites = checker->entry->tables->sites;
    if (reads && checker->read && checker->read_base == base && is_piece_of_copy(instruction) &&
        LLVMGetInstructionParent(checker->read) == LLVMGetInstructionParent(instruction) &&
        LLVMInstructionGetDebugLoc(checker->read) == LLVMInstructionGetDebugLoc(instruction))
        g_array_index(sites, struct hd_check_site, sites->len - 1).flags |= HD_CHECK_CONTINUES;
    checker->read = reads ? instruction : NULL;
    checker->read_base = base;
}

// Calls the runtime with the site, the base, operand `k` and up to three more arguments, and uses what it gives.
static void redirect(struct checker *checker, LLVMValueRef instruction, unsigned k, struct hd_check_site site,
                     const char *function, const LLVMValueRef *more, unsigned more_count) {
    struct tables *tables = checker->entry->tables;
    LLVMValueRef pointer = LLVMGetOperand(instruction, k), base = origin_of(checker->origins, pointer);
    struct object *object = object_at(checker->entry, base);
    if (object && list_object(tables, object) <= UINT16_MAX) site.variable = (uint16_t)object->number;
    note_followed(checker->origins, pointer, writes(site));
    join_pieces(checker, instruction, base, site.access == HD_CHECK_READ);
    LLVMValueRef arguments[6] = {ir_i32(add_site(tables, instruction, site)), base, pointer};
    for (unsigned n = 0; n < more_count; n++) arguments[3 + n] = more[n];
    g_auto(LLVMBuilderRef) builder = ir_builder_before(instruction);
    LLVMSetOperand(instruction, k, ir_call_named(builder, function, ir_pointer(), arguments, 3 + more_count));
}

static void fence_if_releasing(LLVMValueRef instruction, LLVMAtomicOrdering ordering) {
    if (ordering < LLVMAtomicOrderingRelease || LLVMIsAtomicSingleThread(instruction)) return;
    g_auto(LLVMBuilderRef) builder = ir_builder_before(instruction);
    ir_call_named(builder, "hd_impl_check_fence", ir_void(), NULL, 0);
}

static void check_instruction(struct checker *checker, LLVMValueRef access) {
    bool is_load = ir_is(access, LLVMLoad), is_atomic = LLVMIsAtomic(access);
    uint64_t bytes = ir_accessed_bytes(access);
    // LLVM may state more than the hardware needs.
    struct hd_check_site site = {.bytes = (uint32_t)bytes,
                                 .alignment = (uint16_t)MIN(LLVMGetAlignment(access), MIN(bytes & -bytes, 16)),
                                 .access = is_load     ? HD_CHECK_READ
                                           : is_atomic ? HD_CHECK_ATOMIC_WRITE
                                                       : HD_CHECK_WRITE};
    if (is_atomic && !is_load)
        fence_if_releasing(access, ir_is(access, LLVMAtomicCmpXchg) ? LLVMGetCmpXchgSuccessOrdering(access)
                                                                    : LLVMGetOrdering(access));
    if (!bytes || is_plainly_right(checker->entry, ir_accessed_pointer(access), site, bytes)) return;
    if (is_load) site.flags = (uint8_t)flags_of_load(access);
    if (is_load && (is_atomic || acts_as_atomic(access))) site.access = HD_CHECK_ATOMIC_READ;
    if (is_atomic && ir_is(access, LLVMStore)) site.flags = HD_CHECK_MAY_BE_UNSET;
    if (ir_is(access, LLVMAtomicRMW) && LLVMGetAtomicRMWBinOp(access) == LLVMAtomicRMWBinOpXchg &&
        !LLVMGetFirstUse(access))
        site.flags = HD_CHECK_MAY_BE_UNSET;
    redirect(checker, access, ir_is(access, LLVMStore), site, "hd_impl_check_access", NULL, 0);
}

// For memcpy and its like, whose third operand is the size.
static void check_range(struct checker *checker, LLVMValueRef call, unsigned k) {
    struct hd_check_site site = {.alignment = 1,
                                 .access = writes_through_operand(call, k) ? HD_CHECK_WRITE : HD_CHECK_READ};
    int64_t known = 0;
    ir_is_integer(LLVMGetOperand(call, 2), &known);
    if (is_plainly_right(checker->entry, LLVMGetOperand(call, k), site, (uint64_t)known)) return;
    g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
    LLVMValueRef bytes = LLVMBuildIntCast2(builder, LLVMGetOperand(call, 2), ir_int(64), false, "");
    redirect(checker, call, k, site, "hd_impl_check_range", &bytes, 1);
}

static void check_string(struct checker *checker, LLVMValueRef call, unsigned k) {
    redirect(checker, call, k, (struct hd_check_site){.alignment = 1}, "hd_impl_check_string", NULL, 0);
}

static void check_print(struct checker *checker, LLVMValueRef call) {
    unsigned format = LLVMCountParamTypes(LLVMGetCalledFunctionType(call)) - 1;
    check_string(checker, call, format);
    for (unsigned k = format + 1; k < LLVMGetNumArgOperands(call); k++) {
        if (!ir_has_kind(LLVMGetOperand(call, k), LLVMPointerTypeKind)) continue;
        LLVMValueRef previous = LLVMGetOperand(call, k - 1);
        redirect(checker, call, k, (struct hd_check_site){.alignment = 1}, "hd_impl_check_printed",
                 IR_VALUES(LLVMGetOperand(call, format), ir_i32(k - format),
                           LLVMTypeOf(previous) == ir_int(32) ? previous : ir_i32(0)));
    }
}

static void check_call(struct checker *checker, LLVMValueRef call) {
    struct library_function called = {.kind = LIBRARY_STRING, .takes_pointers = true};
    if (!LLVMIsAMemIntrinsic(call) && !(find_library_function(ir_callee_name(call), &called) && called.takes_pointers))
        return;
    if (called.kind == LIBRARY_PRINT) {
        check_print(checker, call);
        return;
    }
    // A maths function's second result goes to a local variable.
    if (called.kind == LIBRARY_MATHS && called.written) return;
    for (unsigned k = MIN(LLVMGetNumArgOperands(call), 2); k--;) {
        if (!ir_has_kind(LLVMGetOperand(call, k), LLVMPointerTypeKind)) continue;
        if (LLVMGetNumArgOperands(call) >= 3) check_range(checker, call, k);
        else check_string(checker, call, k);
    }
}

void check_accesses(const struct entry *entry) {
    // The kernel must never see a real address, and memcpy gives its first operand.
    ir_foreach_in_function(call, entry->function) {
        struct library_function called;
        if (find_library_function(ir_callee_name(call), &called) && ir_has_kind(call, LLVMPointerTypeKind))
            LLVMReplaceAllUsesWith(call, LLVMGetOperand(call, 0));
    }
    g_autoptr(Origins) origins = origins_new(entry);
    struct checker checker = {.entry = entry, .origins = origins};
    ir_foreach_in_function(instruction, entry->function) {
        if (LLVMGetInstructionParent(instruction) == LLVMGetEntryBasicBlock(entry->function)) continue;
        if (ir_is(instruction, LLVMFence)) fence_if_releasing(instruction, LLVMGetOrdering(instruction));
        else if (ir_accessed_pointer(instruction)) check_instruction(&checker, instruction);
        else if (ir_is(instruction, LLVMCall)) check_call(&checker, instruction);
    }
}
