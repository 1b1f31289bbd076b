#include "targets/hip/hip.h"

#include <stddef.h>

#include "abi/hip.h"
#include "ir/build.h"
#include "ir/passes.h"
#include "targets/gpu/kernels.h"
#include "targets/gpu/odd_floats.h"
#include "targets/hip/atomics.h"
#include "targets/hip/code_object.h"
#include "targets/hip/entries.h"
#include "targets/hip/meetings.h"
#include "targets/hip/memory.h"

enum {
    CODE_OBJECT_VERSION = 500, // LLVM's default, 6, needs ROCm 6.3
    ARGUMENT_BYTES = 4096,
    HIDDEN_ARGUMENT_BYTES = 256,
};

// The usual wave is the narrowest. The gfx10 family has waves of 64 too, but no instruction that crosses their halves.
static const struct chip chips[] = {
    {"gfx900", 64},       {"gfx906", 64},       {"gfx908", 64},       {"gfx90a", 64},
    {"gfx90c", 64},       {"gfx942", 64},       {"gfx950", 64},       {"gfx1010", 32},
    {"gfx1011", 32},      {"gfx1012", 32},      {"gfx1030", 32},      {"gfx1031", 32},
    {"gfx1032", 32},      {"gfx1033", 32},      {"gfx1034", 32},      {"gfx1035", 32},
    {"gfx1036", 32},      {"gfx1100", 32 | 64}, {"gfx1101", 32 | 64}, {"gfx1102", 32 | 64},
    {"gfx1103", 32 | 64}, {"gfx1150", 32 | 64}, {"gfx1151", 32 | 64}, {"gfx1152", 32 | 64},
    {"gfx1153", 32 | 64}, {"gfx1200", 32 | 64}, {"gfx1201", 32 | 64}, {NULL, 0},
};

// Entry points are built once for all chips, in the host's layout.
static const struct gpu_model model = {
    .parameter_bytes = ARGUMENT_BYTES - HIDDEN_ARGUMENT_BYTES, .parameter_alignment = 16, .lockstep = LOCKSTEP_WARP};

static struct wave wave_of(const struct chip *chip, unsigned pinned) {
    unsigned usual = chip->warp_sizes & -chip->warp_sizes, lanes = pinned ? pinned : usual;
    return (struct wave){lanes, lanes > usual};
}

static LLVMTargetMachineRef new_machine(const struct chip *chip, struct wave wave) {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    LLVMInitializeAMDGPUAsmParser();
    g_autofree char *features = g_strdup_printf("+wavefrontsize%u", wave.lanes);
    return LLVMCreateTargetMachine(LLVMGetTargetFromName("amdgcn"), "amdgcn-amd-amdhsa", chip->name, features,
                                   LLVMCodeGenLevelAggressive, LLVMRelocPIC, LLVMCodeModelDefault);
}

// LLVM would take libclc's functions, by their OpenCL names, for those of AMD's own library, and exchange them.
static void rename_library(LLVMModuleRef module) {
    ir_foreach_function(function, module)
        if (g_str_has_prefix(ir_name(function), "_Z") && !LLVMIsDeclaration(function)) ir_rename(function, "hd.libclc");
}

static bool optimise(LLVMModuleRef module, GPtrArray *entries, struct wave wave, LLVMTargetMachineRef machine,
                     const struct settings *settings) {
    each(struct entry *, entry, entries) {
        LLVMValueRef function = LLVMGetNamedFunction(module, entry->name);
        LLVMSetFunctionCallConv(function, LLVMAMDGPUKERNELCallConv);
        lower_hip_meetings(function, wave);
    }
    g_autofree char *libc = g_build_filename(settings->library_directory, "hip-libc.bc", NULL);
    if (!complete_gpu_kernels(module, libc, NULL)) return false;
    rename_library(module);
    move_to_amdgpu(module, machine);
    const char *flag = "amdhsa_code_object_version";
    LLVMAddModuleFlag(module, LLVMModuleFlagBehaviorError, flag, strlen(flag),
                      LLVMValueAsMetadata(ir_i32(CODE_OBJECT_VERSION)));
    each(struct entry *, entry, entries) wrap_in_kernel(module, entry);
    ir_verify(module, "moving to AMD's address spaces");
    ir_run_passes(module, "always-inline,function(infer-address-spaces)", machine);
    optimise_gpu_kernels(module, entries, machine);
    each(struct entry *, entry, entries) {
        scope_atomics(LLVMGetNamedFunction(module, entry->name));
        reserve_shared_memory(LLVMGetNamedFunction(module, entry->name));
    }
    hide_odd_floats(module);
    return true;
}

static void save_code_object(GBytes *object, const char *stem, const char *stage) {
    g_autofree char *path = g_strdup_printf("%s.%s.hsaco", stem, stage);
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents(path, g_bytes_get_data(object, NULL), (gssize)g_bytes_get_size(object), &error))
        error_at(NOWHERE, "%s", error->message);
}

// Adds the words of a struct hd_hip_object to the table.
static void describe_object(LLVMModuleRef host, const struct chip *chip, GBytes *object, GPtrArray *table) {
    LLVMValueRef words[IR_WORDS(struct hd_hip_object)];
    LLVMValueRef data =
        LLVMConstStringInContext2(ir_context(), g_bytes_get_data(object, NULL), g_bytes_get_size(object), true);
    IR_FIELD(words, struct hd_hip_object, chip) = ir_string(host, chip->name);
    IR_FIELD(words, struct hd_hip_object, elf) = ir_record(host, "hd.hsaco", &data, 1);
    IR_FIELD(words, struct hd_hip_object, bytes) = ir_i64((int64_t)g_bytes_get_size(object));
    LLVMSetAlignment(IR_FIELD(words, struct hd_hip_object, elf), 64);
    for (size_t k = 0; k < G_N_ELEMENTS(words); k++) list_add(table, words[k]);
}

static void compile_for(const struct chip *chip, const struct target_job *job, GPtrArray *entries, GPtrArray *table) {
    const struct settings *settings = job->settings;
    struct wave wave = wave_of(chip, settings->warp_size);
    LLVMTargetMachineRef machine = new_machine(chip, wave);
    LLVMModuleRef module = LLVMCloneModule(job->device);
    if (optimise(module, entries, wave, machine, settings)) {
        g_autofree char *stage = g_strconcat("hip.", chip->name, NULL);
        ir_save(module, settings->stem, stage);
        g_autoptr(GBytes) object = emit_code_object(module, machine, settings->find_lld());
        if (object && settings->stem) save_code_object(object, settings->stem, stage);
        if (object) describe_object(job->host, chip, object, table);
    }
    LLVMDisposeModule(module);
    LLVMDisposeTargetMachine(machine);
}

static void generate(struct target_job *job) {
    g_autoptr(GPtrArray) built = build_gpu_kernels(job, &model);
    g_autoptr(GPtrArray) entries = error_count() ? list_new() : entry_points(built);
    g_autoptr(GPtrArray) table = list_new();
    each(const struct chip *, chip, job->settings->chips)
        if (!error_count() && has_chip(&hip_target, chip)) compile_for(chip, job, entries, table);
    LLVMDisposeModule(job->device);
    if (error_count()) return;
    LLVMValueRef words[IR_WORDS(struct hd_hip_module)];
    IR_FIELD(words, struct hd_hip_module, object_count) = ir_i64(table->len / IR_WORDS(struct hd_hip_object));
    IR_FIELD(words, struct hd_hip_module, objects) =
        ir_record(job->host, "hd.table", (LLVMValueRef *)table->pdata, table->len);
    describe_gpu_kernels(job, built, ir_record(job->host, "hd.hip", words, G_N_ELEMENTS(words)),
                         sizeof(struct hd_hip_module), NULL);
}

const struct target hip_target = {
    .name = "hip", .chips = chips, .lowers = gpu_lowered_primitives, .generate = generate};
