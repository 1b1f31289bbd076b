#include "targets/cuda/cuda.h"

#include "device/gpu/hardware.h"
#include "ir/passes.h"
#include "targets/cuda/atomics.h"
#include "targets/cuda/initialiser.h"
#include "targets/cuda/ptx.h"
#include "targets/gpu/kernels.h"
#include "targets/gpu/odd_floats.h"

// The oldest with independently scheduled threads. Every later driver and card takes it.
static LLVMTargetMachineRef new_machine(void) {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    return LLVMCreateTargetMachine(LLVMGetTargetFromName("nvptx64"), "nvptx64-nvidia-cuda", "sm_70", "+ptx60",
                                   LLVMCodeGenLevelAggressive, LLVMRelocDefault, LLVMCodeModelDefault);
}

// Without the limit, the driver may give each thread more registers than a whole block can have.
static void mark_as_kernel(LLVMValueRef function, unsigned most_threads) {
    g_autofree char *limit = g_strdup_printf("%u", most_threads);
    LLVMSetFunctionCallConv(function, LLVMPTXKernelCallConv);
    ir_add_string_attribute(function, "nvvm.maxntid", limit);
}

static void save_ptx(const char *ptx, const char *stem) {
    g_autofree char *path = g_strconcat(stem, ".cuda.ptx", NULL);
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents(path, ptx, -1, &error)) error_at(NOWHERE, "%s", error->message);
}

static void compile(struct target_job *job, GPtrArray *built, LLVMTargetMachineRef machine) {
    LLVMModuleRef module = job->device;
    g_autoptr(GPtrArray) entries = entry_points(built);
    g_autofree char *libc = g_build_filename(job->settings->library_directory, "cuda-libc.bc", NULL);
    each(struct entry *, entry, entries) mark_as_kernel(LLVMGetNamedFunction(module, entry->name), entry->most_threads);
    if (!complete_gpu_kernels(module, libc, machine)) return;
    optimise_gpu_kernels(module, entries, machine);
    each(struct entry *, entry, entries) lower_atomics(LLVMGetNamedFunction(module, entry->name));
    ir_run_passes(module, "always-inline", NULL);
    hide_odd_floats(module);
    const char *initialiser = build_initialiser(module);
    ir_save(module, job->settings->stem, "cuda");
    g_autofree char *ptx = emit_ptx(module, machine);
    if (job->settings->stem) save_ptx(ptx, job->settings->stem);
    describe_gpu_kernels(job, built, ir_string(job->host, ptx), strlen(ptx) + 1, initialiser);
}

static void generate(struct target_job *job) {
    LLVMTargetMachineRef machine = new_machine();
    struct gpu_model model = {
        .machine = machine, .lockstep = LOCKSTEP_NONE, .parameter_bytes = 4096, .parameter_alignment = 16};
    g_autoptr(GPtrArray) built = build_gpu_kernels(job, &model);
    if (!error_count()) compile(job, built, machine);
    LLVMDisposeModule(job->device);
    LLVMDisposeTargetMachine(machine);
}

const struct target cuda_target = {.name = "cuda",
                                   .is_default = true,
                                   .warp_sizes = GPU_LANES,
                                   .lowers = gpu_lowered_primitives,
                                   .generate = generate};
