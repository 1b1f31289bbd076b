#include "targets/gpu/kernels.h"

#include <stddef.h>

#include "ir/build.h"
#include "ir/long_blocks.h"
#include "ir/passes.h"
#include "kernel/device_module.h"
#include "kernel/primitives.h"
#include "targets/gpu/libc.h"
#include "targets/gpu/long_copies.h"
#include "targets/gpu/reports.h"
#include "targets/gpu/restrict.h"
#include "targets/gpu/retarget.h"
#include "targets/gpu/spaces.h"

const char *const gpu_lowered_primitives[] = {PRIMITIVE_BALLOT,          PRIMITIVE_SHUFFLE32,       PRIMITIVE_SHUFFLE64,
                                              PRIMITIVE_WARP_SYNC,       PRIMITIVE_BARRIER,         PRIMITIVE_FAIL_IF,
                                              PRIMITIVE_REFUSE_INDEX_IF, PRIMITIVE_BLOCKS_MAY_WAIT, NULL};

static struct gpu_kernel *lower_parts(const struct target_job *job, const struct kernel *kernel) {
    struct gpu_kernel *built = g_new0(struct gpu_kernel, 1);
    *built = (struct gpu_kernel){.kernel = kernel, .sites = list_new(), .pointers = list_new()};
    LLVMValueRef thread = kernel_part(kernel, job->device, PART_THREAD);
    find_followed_pointers(built, thread, job->host);
    honour_restrict(thread, kernel);
    lower_blocks_may_wait(thread);
    for (int part = 0; part < PART_COUNT && kernel->parts[part]; part++) {
        lower_failure_sites(built, part, kernel_part(kernel, job->device, part), job->host);
        lower_prints(kernel, kernel_part(kernel, job->device, part));
        refuse_wide_atomics(kernel, kernel_part(kernel, job->device, part));
    }
    return built;
}

static void prepare_library(LLVMModuleRef module) {
    ir_foreach_function(function, module)
        if (!LLVMGetIntrinsicID(function)) remove_host_attributes(function);
    describe_primitives(module);
    ir_set_memory(LLVMGetNamedFunction(module, "hd_gpu_fail_if"), IR_MEMORY_HIDDEN);
    ir_set_memory(LLVMGetNamedFunction(module, "hd_gpu_refuse_index_if"), IR_MEMORY_HIDDEN);
    ir_run_passes(module, "function(lower-expect,sroa<preserve-cfg>)", NULL);
}

GPtrArray *build_gpu_kernels(const struct target_job *job, const struct gpu_model *model) {
    LLVMModuleRef module = job->device;
    GPtrArray *all = g_ptr_array_new_with_free_func(g_free);
    each(struct kernel *, kernel, job->kernels) list_add(all, lower_parts(job, kernel));
    retarget_module(module, model->machine);
    if (error_count()) return all;
    prepare_library(module);
    each(struct gpu_kernel *, built, all) {
        LLVMValueRef thread = kernel_part(built->kernel, module, PART_THREAD);
        if (model->lockstep == LOCKSTEP_NONE) built->barriers = lower_meetings(thread, built->kernel, model->machine);
        if (model->lockstep == LOCKSTEP_WARP) built->barriers = survey_barriers(thread, built->kernel);
        bool batches = model->lockstep != LOCKSTEP_BLOCK;
        built->batch = batches ? build_batch(built->kernel, module, model->machine) : (struct batch){.size = 1};
    }
    build_entries(module, all, model);
    ir_verify(module, "building GPU entry points");
    return all;
}

enum { LONG_BLOCK = 2000, PIECE = 250 }; // instructions

// The attribute keeps out the SLP vectoriser, which took 45 s for one sum of 4,096 terms. With an assumption in a
// block, each change to it has LLVM number all its instructions again.
static void spare_long_blocks(LLVMValueRef function) {
    if (ir_longest_block(function) <= LONG_BLOCK) return;
    ir_add_attributes(function, LLVMAttributeFunctionIndex, "noimplicitfloat");
    ir_foreach_in_function(call, function)
        if (ir_calls(call, "llvm.assume")) LLVMInstructionEraseFromParent(call);
}

// The code generator's strength reduction compares all such steps in pairs, and took 6 s for 3,000 of them. Only the
// attribute keeps it out.
static void spare_code_generator(LLVMValueRef function) {
    enum { MOST_STEPS = 2500 };
    if (ir_longest_block(function) > LONG_BLOCK) ir_cut_long_blocks(function, PIECE);
    unsigned steps = 0;
    ir_foreach_in_function(step, function) steps += ir_is(step, LLVMAdd) || ir_is(step, LLVMMul);
    if (steps <= MOST_STEPS) return;
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, ir_attribute_kind("alwaysinline"));
    ir_add_attributes(function, LLVMAttributeFunctionIndex, "optnone noinline");
}

bool complete_gpu_kernels(LLVMModuleRef module, const char *libc_path, LLVMTargetMachineRef machine) {
    ir_foreach_function(function, module) spare_long_blocks(function);
    // Calls with constant arguments are folded before the library's definitions hide what they are.
    ir_run_passes(module, "function(sccp,sroa,early-cse,simplifycfg," INSTCOMBINE "),globaldce", machine);
    return link_gpu_libc(module, libc_path);
}

void optimise_gpu_kernels(LLVMModuleRef module, GPtrArray *entries, LLVMTargetMachineRef machine) {
    each(struct entry *, entry, entries) infer_global_pointers(LLVMGetNamedFunction(module, entry->name), machine);
    ir_run_passes(module, "default<O3>", machine);
    widen_long_copies(module);
    // Again, now that fewer variables are left in memory.
    each(struct entry *, entry, entries) infer_global_pointers(LLVMGetNamedFunction(module, entry->name), machine);
    ir_foreach_function(function, module) spare_code_generator(function);
}

static LLVMValueRef describe_table(LLVMModuleRef host, GPtrArray *words) {
    return words->len ? ir_record(host, "hd.table", (LLVMValueRef *)words->pdata, words->len) : NULL;
}

void describe_gpu_kernels(const struct target_job *job, GPtrArray *built, LLVMValueRef code, uint64_t code_bytes,
                          const char *initialiser) {
    each(struct gpu_kernel *, kernel, built) {
        LLVMValueRef words[IR_WORDS(struct hd_gpu_code)] = {0};
#define FIELD(name) IR_FIELD(words, struct hd_gpu_code, name)
        FIELD(module) = code;
        FIELD(module_bytes) = ir_i64((int64_t)code_bytes);
        FIELD(initialiser) = initialiser ? ir_string(job->host, initialiser) : NULL;
        for (int form = 0; form < HD_GPU_FORMS; form++) {
            FIELD(entries[form].name) = ir_string(job->host, kernel->entries[form].name);
            FIELD(entries[form].slots) = ir_i64((int64_t)kernel->entries[form].plan.slots);
        }
        FIELD(arguments_in_buffer) = ir_i64(kernel->arguments_in_buffer);
        FIELD(fan) = ir_i64(kernel->fan);
        FIELD(batch) = ir_i64(kernel->batch.size);
        FIELD(pointer_count) = ir_i64(kernel->pointers->len / IR_WORDS(struct hd_gpu_pointer));
        FIELD(pointers) = describe_table(job->host, kernel->pointers);
        FIELD(sites) = describe_table(job->host, kernel->sites);
#undef FIELD
        list_add(job->codes, ir_record(job->host, "hd.gpu", words, G_N_ELEMENTS(words)));
    }
}
