// What hdcc needs from a target.
#pragma once

#include "kernel/kernel.h"
#include "settings.h"

struct target_job {
    const struct settings *settings;
    GPtrArray *kernels;
    LLVMModuleRef host;
    LLVMModuleRef device; // the target's own copy, with its device library linked in; the target disposes of it
    const char *unique;   // a word for symbol names, which differs between objects whose code differs

    GPtrArray *codes;     // the target adds a constant of the host module for each kernel: hd_image.code
    LLVMModuleRef native; // the target may leave optimised code for the host's processor, to be linked into the object
};

// A processor that a target must be told of, as in hip:gfx90a.
struct chip {
    const char *name;
    unsigned warp_sizes;
};

struct target {
    const char *name; // also that of its device library, NAME.bc, and of its back end in the runtime
    bool is_default, is_required;
    bool needs_variables;      // its module has all debug information, and not only lines
    unsigned warp_sizes;       // those that it can give, as a mask
    const struct chip *chips;  // NULL, or a list that ends with one without a name
    const char *const *lowers; // the primitives that it handles itself, ending with NULL; its library defines the rest
    void (*generate)(struct target_job *job);
    void (*adapt_host)(LLVMModuleRef host); // may be NULL; runs on every file, with kernels or without
};

// For a target with native code: makes the next kernel's record in the device module, and adds it to `codes`.
LLVMValueRef add_native_code(struct target_job *job, const char *target, LLVMValueRef *words, unsigned count);

// Ends with NULL.
extern const struct target *const known_targets[];

// Reads a list such as "cpu, cuda"; NULL means the defaults. Reports what is wrong with it and gives NULL.
// Also sets the settings' chips.
GPtrArray *choose_targets(const char *list, const char *origin, struct settings *settings);
// The items of a list that would choose the same.
GPtrArray *target_names(const struct settings *settings);
// The same, between commas.
char *target_list(const struct settings *settings);
// For code that only a GPU runs.
void drop_required_targets(GPtrArray *targets);
bool has_chip(const struct target *target, const struct chip *chip);

// Reports each primitive that the target neither lowers nor has in its library, which is linked into `module`.
bool check_primitives(const struct target *target, LLVMModuleRef module);
