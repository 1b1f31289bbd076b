#define _GNU_SOURCE
#include "ir/children.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "diagnostics.h"
#include "ir/edit.h"
#include "ir/native.h"
#include "ir/passes.h"

struct child {
    pid_t process; // 0 once it has ended
    int object;    // a file in memory, which nothing has to remove
    char path[32];
};

// Weak, because the same file may be compiled twice, alike, and both objects linked.
static void make_weak(LLVMValueRef global) {
    LLVMSetLinkage(global, LLVMWeakODRLinkage);
    LLVMSetVisibility(global, LLVMHiddenVisibility);
}

static void make_name_unique(LLVMValueRef global, const char *unique) {
    g_autofree char *name = g_strconcat(ir_name(global), ".", unique, NULL);
    ir_rename(global, name);
}

// A table must have one address in all parts, so it stays with the parent.
static void share_variables(LLVMModuleRef module, const char *unique) {
    ir_foreach_global(global, module) {
        if (LLVMGetLinkage(global) != LLVMPrivateLinkage && LLVMGetLinkage(global) != LLVMInternalLinkage) continue;
        make_name_unique(global, unique);
        make_weak(global);
    }
}

static bool build_part(struct ir_part part, const char *path) {
    ir_foreach_global(global, part.module)
        if (!LLVMIsDeclaration(global)) LLVMSetLinkage(global, LLVMAvailableExternallyLinkage);
    each(LLVMValueRef, function, part.functions) make_weak(function);
    ir_run_passes(part.module, "globaldce", NULL);
    part.optimise(part.context);
    each(LLVMValueRef, function, part.functions) make_name_unique(function, part.unique);
    return ir_emit(part.module, path, LLVMObjectFile);
}

void ir_start_part(struct ir_part part, GPtrArray *children) {
    share_variables(part.module, part.unique);
    struct child *child = g_new0(struct child, 1);
    child->object = memfd_create("kernels", 0);
    g_snprintf(child->path, sizeof child->path, "/proc/self/fd/%d", child->object);
    pid_t parent = getpid();
    if (child->object < 0 || (child->process = fork()) < 0) {
        error_at(NOWHERE, "cannot start a process: %s", g_strerror(errno));
        exit(EXIT_FAILURE);
    }
    if (!child->process) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        _exit(getppid() == parent && build_part(part, child->path) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    list_add(children, child);
    each(LLVMValueRef, function, part.functions) {
        ir_delete_body(function);
        LLVMSetVisibility(function, LLVMHiddenVisibility);
        make_name_unique(function, part.unique);
    }
}

bool ir_await_parts(GPtrArray *children, GPtrArray *paths) {
    each(struct child *, child, children) {
        int status = 0;
        waitpid(child->process, &status, 0);
        child->process = 0;
        if (WIFSIGNALED(status))
            error_at(NOWHERE, "compiling the kernels was stopped: %s", g_strsignal(WTERMSIG(status)));
        if (status) return false;
        list_add(paths, child->path);
    }
    return true;
}

void ir_free_child(void *child) {
    g_autofree struct child *own = child;
    if (own->process) kill(own->process, SIGKILL), waitpid(own->process, NULL, 0);
    close(own->object);
}
