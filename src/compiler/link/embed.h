// Gives an object its unit, and the symbols through which the link stage reaches its statics.
#pragma once

#include "kernel/kernel.h"
#include "settings.h"

typedef struct embedding Embedding;

// Takes clang's raw IR.
Embedding *begin_embedding(LLVMModuleRef host, const struct settings *settings);
// Gives a weak launcher for a deferred kernel, which the link stage overrides.
LLVMValueRef add_launcher(Embedding *embedding, const struct kernel *kernel);
// For an object without deferred kernels that still needs the link stage.
void refuse_other_linkers(Embedding *embedding);
// Records the library functions of finished kernels that a program may define for itself.
void note_library_calls(Embedding *embedding, LLVMModuleRef device, const char *file);
// `needed` names what the linker must look for on the deferred kernels' behalf.
void finish_embedding(Embedding *embedding, GPtrArray *needed);

void embedding_free(Embedding *embedding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Embedding, embedding_free)
