#include "targets/opencl/spirv.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "diagnostics.h"
#include "ir/build.h"
#include "ir/passes.h"

static void attach(LLVMValueRef function, const char *kind, LLVMValueRef *numbers, unsigned count) {
    LLVMMetadataRef members[3];
    for (unsigned k = 0; k < count; k++) members[k] = LLVMValueAsMetadata(numbers[k]);
    LLVMGlobalSetMetadata(function, ir_metadata_kind(kind), LLVMMDNodeInContext2(ir_context(), members, count));
}

void require_sizes(LLVMValueRef function, const struct entry *entry, unsigned lanes, bool has_warps) {
    const int64_t stack[] = {lanes, entry->most_threads / lanes, 1}, *known = entry->plan.block;
    const int64_t *block = entry->plan.keeps_shape ? known : stack;
    if (known[0] && known[1] && known[2])
        attach(function, "reqd_work_group_size", IR_VALUES(ir_i32(block[0]), ir_i32(block[1]), ir_i32(block[2])));
    if (has_warps) attach(function, "intel_reqd_sub_group_size", IR_VALUES(ir_i32(lanes)));
}

// Intel's drivers for GPUs listed only SPIR-V 1.2 until 2024. Shuffles and ballots came with 1.3, and a driver that has
// their extensions takes that too.
static const char *lowest_triple(LLVMModuleRef module) {
    ir_foreach_function(function, module)
        if (LLVMGetFirstUse(function) && strstr(ir_name(function), "__spirv_GroupNonUniform"))
            return "spirv64v1.3-unknown-unknown";
    return SPIRV_TRIPLE;
}

// With optimisation, the back end would make again what has just been taken apart.
static LLVMTargetMachineRef new_machine(const char *triple) {
    LLVMInitializeSPIRVTargetInfo();
    LLVMInitializeSPIRVTarget();
    LLVMInitializeSPIRVTargetMC();
    LLVMInitializeSPIRVAsmPrinter();
    return LLVMCreateTargetMachine(LLVMGetTargetFromName("spirv64"), triple, "", "", LLVMCodeGenLevelNone,
                                   LLVMRelocDefault, LLVMCodeModelDefault);
}

static bool write_spirv(LLVMModuleRef module, FILE *file) {
    const char *triple = lowest_triple(module);
    LLVMTargetMachineRef machine = new_machine(triple);
    LLVMSetTarget(module, triple);
    LLVMSetModuleDataLayout(module, LLVMCreateTargetDataLayout(machine));
    LLVMMemoryBufferRef buffer;
    char *message = NULL;
    return !LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &message, &buffer) &&
           fwrite(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer), 1, file) == 1 && fflush(file) == 0;
}

// LLVM 22.1 keeps the labels of blocks in a static table, by the address of their function. A second module in one
// process would get some of the first one's, so each has a process of its own.
GBytes *emit_spirv(LLVMModuleRef module) {
    g_autofree char *path = NULL;
    int descriptor = g_file_open_tmp("hdcc-XXXXXX.spv", &path, NULL);
    if (path) unlink(path);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
    pid_t child = file ? fork() : -1;
    if (child < 0) internal_error("cannot start the SPIR-V back end: %s", g_strerror(errno));
    if (!child) _exit(!write_spirv(module, file));
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    g_autoptr(GMappedFile) written = status ? NULL : g_mapped_file_new_from_fd(fileno(file), false, NULL);
    (void)fclose(file);
    return written ? g_mapped_file_get_bytes(written) : NULL;
}
