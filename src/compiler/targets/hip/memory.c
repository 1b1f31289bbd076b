#include "targets/hip/memory.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "targets/gpu/odd_floats.h"
#include "targets/gpu/retarget.h"
#include "targets/gpu/spaces.h"

static void pad_to(GPtrArray *members, uint64_t *filled, uint64_t offset) {
    if (offset > *filled) list_add(members, LLVMConstNull(LLVMArrayType2(ir_int(8), offset - *filled)));
    *filled = offset;
}

// The GPU aligns __int128 to 8 bytes and has no long double. A packed struct of words has one layout everywhere.
static LLVMValueRef spell_out(struct layouts layouts, LLVMValueRef constant) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (is_laid_out_alike(layouts, type)) return constant;
    uint64_t bytes = LLVMABISizeOfType(layouts.host, type), filled = 0;
    if (LLVMIsNull(constant) || LLVMIsUndef(constant)) return LLVMConstNull(LLVMArrayType2(ir_int(8), bytes));
    g_autoptr(GPtrArray) members = list_new();
    if (kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind) {
        list_add(members, constant);
        filled = LLVMABISizeOfType(layouts.gpu, type);
    }
    LLVMValueRef member;
    for (unsigned k = 0; kind != LLVMIntegerTypeKind && (member = LLVMGetAggregateElement(constant, k)); k++) {
        if (kind == LLVMStructTypeKind) pad_to(members, &filled, LLVMOffsetOfElement(layouts.host, type, k));
        list_add(members, spell_out(layouts, member));
        filled += LLVMABISizeOfType(layouts.host, LLVMTypeOf(member));
    }
    pad_to(members, &filled, bytes);
    return LLVMConstStructInContext(ir_context(), (LLVMValueRef *)members->pdata, members->len, true);
}

static void move_constant(struct layouts layouts, LLVMValueRef global) {
    LLVMValueRef value = spell_out(layouts, without_long_doubles(layouts.host, LLVMGetInitializer(global)));
    LLVMValueRef moved = LLVMAddGlobalInAddressSpace(LLVMGetGlobalParent(global), LLVMTypeOf(value), "", SPACE_GLOBAL);
    LLVMSetInitializer(moved, value);
    LLVMSetGlobalConstant(moved, LLVMIsGlobalConstant(global));
    LLVMSetLinkage(moved, LLVMPrivateLinkage);
    LLVMSetAlignment(moved, LLVMPreferredAlignmentOfGlobal(layouts.host, global));
    LLVMReplaceAllUsesWith(global, LLVMConstAddrSpaceCast(moved, ir_pointer()));
    LLVMDeleteGlobal(global);
}

// The builder takes the address space from the layout. The marks of a lifetime may not be on a cast.
static void move_variable(LLVMValueRef variable, LLVMTypeRef type) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(variable);
    LLVMValueRef moved = LLVMBuildArrayAlloca(builder, type, LLVMGetOperand(variable, 0), "");
    LLVMSetAlignment(moved, LLVMGetAlignment(variable));
    g_autoptr(GPtrArray) users = ir_users(variable);
    each(LLVMValueRef, user, users)
        if (g_str_has_prefix(ir_callee_name(user), "llvm.lifetime.")) LLVMInstructionEraseFromParent(user);
    LLVMValueRef after = variable;
    while (ir_is(after, LLVMAlloca)) after = LLVMGetNextInstruction(after);
    LLVMPositionBuilderBefore(builder, after);
    ir_replace(variable, LLVMBuildAddrSpaceCast(builder, moved, ir_pointer(), ""));
}

void move_to_amdgpu(LLVMModuleRef module, LLVMTargetMachineRef machine) {
    struct layouts layouts = {LLVMCreateTargetData(LLVMGetDataLayoutStr(module)), LLVMCreateTargetDataLayout(machine)};
    ir_foreach_global(global, module)
        if (LLVMTypeOf(global) == ir_pointer() && LLVMGetInitializer(global)) move_constant(layouts, global);
    retarget_module(module, machine);
    ir_foreach_function(function, module)
        ir_foreach_in_function(variable, function) {
            if (!ir_is(variable, LLVMAlloca)) continue;
            LLVMTypeRef type = LLVMGetAllocatedType(variable);
            move_variable(variable, is_laid_out_alike(layouts, type)
                                        ? type
                                        : LLVMArrayType2(ir_int(8), LLVMABISizeOfType(layouts.host, type)));
        }
    LLVMDisposeTargetData(layouts.host);
    LLVMDisposeTargetData(layouts.gpu);
}

// LLVM leaves it alone in a kernel that mentions an array there without a size.
void reserve_shared_memory(LLVMValueRef entry) {
    bool has_variables = false;
    ir_foreach_in_function(instruction, entry) has_variables |= ir_is(instruction, LLVMAlloca);
    if (!has_variables) return;
    LLVMModuleRef module = LLVMGetGlobalParent(entry);
    const char *name = "hd_gpu_dynamic", *tag = "ExplicitUse";
    LLVMValueRef array = LLVMGetNamedGlobal(module, name);
    if (!array) array = LLVMAddGlobalInAddressSpace(module, LLVMArrayType2(ir_int(8), 0), name, SPACE_SHARED);
    LLVMValueRef nothing = ir_declare(module, "llvm.donothing", ir_void(), NULL, 0);
    LLVMOperandBundleRef mention = LLVMCreateOperandBundle(tag, strlen(tag), &array, 1);
    g_auto(LLVMBuilderRef) builder = ir_builder_at_entry(entry);
    LLVMBuildCallWithOperandBundles(builder, LLVMGlobalGetValueType(nothing), nothing, NULL, 0, &mention, 1, "");
    LLVMDisposeOperandBundle(mention);
}
