#define _GNU_SOURCE
#include "targets/hip/code_object.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "diagnostics.h"

static bool run_linker(const char *linker, int input, int output, GError **error) {
    const char *words[] = {linker, "-shared", "--no-undefined", "--threads=1", "/proc/self/fd/0", "-o", "-", NULL};
    GPid child;
    int status = 0;
    if (!g_spawn_async_with_fds(NULL, (char **)words, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &child, input,
                                output, -1, error))
        return false;
    waitpid(child, &status, 0);
    if (status) g_set_error_literal(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "it failed");
    return !status;
}

// Both files are in memory, so an interrupt leaves nothing behind.
static GBytes *link_object(LLVMMemoryBufferRef object, const char *linker) {
    int input = memfd_create("hd.object", MFD_CLOEXEC), output = memfd_create("hd.hsaco", MFD_CLOEXEC);
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) linked = NULL;
    size_t bytes = LLVMGetBufferSize(object);
    if (output >= 0 && write(input, LLVMGetBufferStart(object), bytes) == (ssize_t)bytes &&
        run_linker(linker, input, output, &error))
        linked = g_mapped_file_new_from_fd(output, false, &error);
    if (!linked)
        error_at(NOWHERE, "cannot link a code object with '%s': %s", linker,
                 error ? error->message : g_strerror(errno));
    if (input >= 0) close(input);
    if (output >= 0) close(output);
    return linked ? g_mapped_file_get_bytes(linked) : NULL;
}

GBytes *emit_code_object(LLVMModuleRef module, LLVMTargetMachineRef machine, const char *linker) {
    LLVMMemoryBufferRef object;
    char *message = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &message, &object))
        internal_error("%s", message);
    GBytes *linked = link_object(object, linker);
    LLVMDisposeMemoryBuffer(object);
    return linked;
}
