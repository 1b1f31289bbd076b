// Tells LLVM what the `restrict` on captured pointers promises.
#pragma once

#include "kernel/kernel.h"

void honour_restrict(LLVMValueRef thread, const struct kernel *kernel);
