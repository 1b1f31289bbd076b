// Running LLVM's own passes, and reading, writing and linking modules.
#pragma once

#include <llvm-c/TargetMachine.h>

#include "ir/ir.h"

// Without the option, the pass aborts if one run of it is not enough.
#define INSTCOMBINE "instcombine<no-verify-fixpoint>"

// `machine` may be NULL. A pipeline that LLVM cannot parse is a bug in hdcc.
void ir_run_passes(LLVMModuleRef module, const char *pipeline, LLVMTargetMachineRef machine);
void ir_run_function_passes(LLVMValueRef function, const char *pipeline, LLVMTargetMachineRef machine);

// Reads bitcode or text. Reports a failure and gives NULL.
LLVMModuleRef ir_read(const char *path);
// Lets the module link with one whose flags differ, as under -fshort-wchar. None of those affects a kernel.
void ir_relax_module_flags(LLVMModuleRef module);
// Links in the definitions of a bitcode library, for the module's own target. Reports a failure and gives false.
bool ir_link_library(LLVMModuleRef module, const char *path);

// Writes STEM.STAGE.ll, unless the stem is NULL.
void ir_save(LLVMModuleRef module, const char *stem, const char *stage);

// Ends the process if the module is malformed, which is a bug in hdcc.
void ir_verify(LLVMModuleRef module, const char *stage);
