// Where hdcc finds LLVM's programs, and the libraries of the architecture that it compiles for.
#pragma once

// Each is looked for beside hdcc, then where it was when Heddle was built, then on PATH.
const char *clang_path(void);
const char *lld_path(void);

// The folder that holds libheddle and heddle/ for the value of --target, which may be NULL.
char *runtime_folder_for(const char *triple);
