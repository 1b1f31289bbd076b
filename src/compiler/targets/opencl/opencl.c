#include "targets/opencl/opencl.h"

#include <stddef.h>

#include "abi/opencl.h"
#include "ir/build.h"
#include "ir/passes.h"
#include "targets/gpu/kernels.h"
#include "targets/opencl/constants.h"
#include "targets/opencl/cpu_forms.h"
#include "targets/opencl/exits.h"
#include "targets/opencl/hidden_zero.h"
#include "targets/opencl/ids.h"
#include "targets/opencl/meetings.h"
#include "targets/opencl/rewrite.h"
#include "targets/opencl/simplify.h"
#include "targets/opencl/spirv.h"

// There is no machine, so the host's layout of data holds until the last step, which counts in bytes.
static const struct gpu_model model = {.parameter_bytes = HD_OPENCL_PARAMETER_BYTES - HD_OPENCL_CALL * sizeof(void *),
                                       .parameter_alignment = 8,
                                       .lockstep = LOCKSTEP_BLOCK,
                                       .keeps_shapes = true};

static void refuse(const struct kernel *kernel, const char *what) {
    error_at(kernel->place, "this kernel needs '%s', for which the opencl target has no SPIR-V", what);
    remedy("write it with the standard types and operators, or leave opencl out of --hd-targets");
}

static bool simplify(LLVMValueRef function, const struct kernel *kernel) {
    LLVMValueRef unknown = simplify_for_spirv(function);
    if (!unknown) return true;
    char *text = LLVMPrintValueToString(unknown);
    refuse(kernel, g_strstrip(strstr(text, " = ") ? strstr(text, " = ") + 2 : text));
    LLVMDisposeMessage(text);
    return false;
}

static void save_spirv(GBytes *spirv, const char *stem) {
    g_autofree char *path = g_strconcat(stem, ".spv", NULL);
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents(path, g_bytes_get_data(spirv, NULL), (gssize)g_bytes_get_size(spirv), &error))
        error_at(NOWHERE, "%s", error->message);
}

static LLVMValueRef embed(LLVMModuleRef host, GBytes *spirv) {
    LLVMValueRef data =
        LLVMConstStringInContext2(ir_context(), g_bytes_get_data(spirv, NULL), g_bytes_get_size(spirv), true);
    return ir_record(host, "hd.spirv", &data, 1);
}

static uint64_t private_bytes_in(LLVMModuleRef module) {
    uint64_t bytes = 0;
    ir_foreach_function(function, module)
        ir_foreach_in_function(variable, function)
            if (ir_is(variable, LLVMAlloca)) bytes += ir_alloca_bytes(variable);
    return bytes;
}

static unsigned warp_size_of(const struct target_job *job) {
    return job->settings->warp_size ? job->settings->warp_size : HD_OPENCL_LANES;
}

// Without sub-groups, a narrow row would only keep a driver's vectors short.
static struct rows rows_of(const struct target_job *job, uint64_t flags) {
    bool has_warps = flags & HD_OPENCL_HAS_WARPS;
    return (struct rows){has_warps ? warp_size_of(job) : HD_OPENCL_LANES, warp_size_of(job), has_warps};
}

// Gives flags of enum hd_opencl_flag.
static unsigned lower_entry(const struct target_job *job, const struct entry *entry, enum cpu_form form) {
    LLVMValueRef function = LLVMGetNamedFunction(job->device, entry->name);
    LLVMSetFunctionCallConv(function, LLVMSPIRKERNELCallConv);
    settle_tile_form(function, entry->kernel, form);
    unsigned flags = lower_opencl_meetings(function, warp_size_of(job)) | layout_of_group(entry);
    if (flags & HD_OPENCL_STACKS_WARPS) stack_warps(function, entry, rows_of(job, flags));
    if (flags & HD_OPENCL_KEEPS_SHAPE) limit_to_shape(function, entry);
    end_bounds(function);
    return form == CPU_ALONE ? flags | HD_OPENCL_MAY_RUN_ALONE : flags;
}

// Adds the words of a struct hd_opencl_entry to the table.
static void compile_entry(const struct target_job *job, const struct entry *entry, uint64_t flags, enum cpu_form form,
                          GHashTable *constants, GPtrArray *table) {
    const struct kernel *kernel = entry->kernel;
    LLVMValueRef function = LLVMGetNamedFunction(job->device, entry->name), words[IR_WORDS(struct hd_opencl_entry)];
    struct rewritten_entry alone = rewrite_entry(function, constants);
    if (alone.refusal) {
        refuse(kernel, alone.refusal);
        return;
    }
    struct rows rows = rows_of(job, flags);
    require_sizes(alone.function, entry, rows.lanes, rows.are_sub_groups);
    ir_verify(alone.module, "rewriting for SPIR-V");
    g_autofree char *stem = job->settings->stem ? g_strconcat(job->settings->stem, ".", entry->name, NULL) : NULL;
    ir_save(alone.module, stem, "spirv");
    g_autoptr(GBytes) spirv = emit_spirv(alone.module);
    uint64_t private_bytes = private_bytes_in(alone.module);
    unsigned vector_lanes = choose_vector_lanes(alone.function, entry, form, rows.are_sub_groups ? rows.lanes : 0);
    if (has_hidden_zero(alone.module)) flags |= HD_OPENCL_HAS_HIDDEN_ZERO;
    LLVMDisposeModule(alone.module);
    if (!spirv) {
        error_at(kernel->place, "LLVM's SPIR-V back end failed on this kernel");
        remedy("leave opencl out of --hd-targets, and report this with the files of --hd-save-temps");
        return;
    }
    if (stem) save_spirv(spirv, stem);

    if (kernel->argument_bytes && !by_value_bytes(function, 1)) flags |= HD_OPENCL_ARGUMENTS_IN_BUFFER;
#define FIELD(name) IR_FIELD(words, struct hd_opencl_entry, name)
    FIELD(name) = ir_string(job->host, entry->name);
    FIELD(spirv) = embed(job->host, spirv);
    FIELD(spirv_bytes) = ir_i64((int64_t)g_bytes_get_size(spirv));
    FIELD(flags) = ir_i64((int64_t)flags);
    FIELD(lanes) = ir_i64(rows.lanes);
    FIELD(vector_lanes) = ir_i64(vector_lanes);
    FIELD(call_bytes) = ir_i64((int64_t)by_value_bytes(function, 0));
    FIELD(argument_bytes) = ir_i64((int64_t)kernel->argument_bytes);
    FIELD(own_shared_bytes) = ir_i64((int64_t)alone.own_shared_bytes);
    FIELD(private_bytes) = ir_i64((int64_t)private_bytes);
#undef FIELD
    for (size_t k = 0; k < G_N_ELEMENTS(words); k++) list_add(table, words[k]);
}

static enum cpu_form form_of(GHashTable *forms, const struct entry *entry) {
    return GPOINTER_TO_UINT(map_get(forms, entry->kernel));
}

static void compile(struct target_job *job, GPtrArray *built, GHashTable *forms) {
    LLVMModuleRef module = job->device;
    g_autoptr(GPtrArray) entries = entry_points(built);
    g_autoptr(GHashTable) flags = map_new();
    LLVMSetTarget(module, SPIRV_TRIPLE);
    describe_ids(module);
    each(struct entry *, entry, entries)
        map_put(flags, entry, GUINT_TO_POINTER(lower_entry(job, entry, form_of(forms, entry))));
    ir_verify(module, "keeping threads in lockstep");
    g_autofree char *libc = g_build_filename(job->settings->library_directory, "opencl-libc.bc", NULL);
    if (!optimise_for_spirv(module, libc)) return;
    ir_save(module, job->settings->stem, "opencl");
    each(struct entry *, entry, entries)
        if (!simplify(LLVMGetNamedFunction(module, entry->name), entry->kernel)) return;
    ir_foreach_function(function, module)
        if (LLVMGetLinkage(function) != LLVMExternalLinkage && !simplify(function, job->kernels->pdata[0])) return;

    LLVMValueRef words[IR_WORDS(struct hd_opencl_module)] = {0};
    g_autoptr(GHashTable) constants = export_constants(module, job->host, words);
    g_autoptr(GPtrArray) table = list_new();
    each(struct entry *, entry, entries)
        compile_entry(job, entry, GPOINTER_TO_UINT(map_get(flags, entry)), form_of(forms, entry), constants, table);
    IR_FIELD(words, struct hd_opencl_module, entry_count) = ir_i64(entries->len);
    IR_FIELD(words, struct hd_opencl_module, entries) =
        ir_record(job->host, "hd.table", (LLVMValueRef *)table->pdata, table->len);
    describe_gpu_kernels(job, built, ir_record(job->host, "hd.opencl", words, G_N_ELEMENTS(words)),
                         sizeof(struct hd_opencl_module), NULL);
}

static void generate(struct target_job *job) {
    g_autoptr(GHashTable) forms = map_new();
    each(struct kernel *, kernel, job->kernels) map_put(forms, kernel, GUINT_TO_POINTER(choose_cpu_form(job, kernel)));
    keep_lanes_and_warps(job->device);
    g_autoptr(GPtrArray) built = build_gpu_kernels(job, &model);
    if (!error_count()) compile(job, built, forms);
    LLVMDisposeModule(job->device);
}

const struct target opencl_target = {
    .name = "opencl", .warp_sizes = 2 * HD_OPENCL_LANES - 1, .lowers = gpu_lowered_primitives, .generate = generate};
