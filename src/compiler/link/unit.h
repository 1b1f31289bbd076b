// What an object carries for the link stage. The linker joins the objects' sections, so an output holds a unit for each
// file that went into it.
//
// Objects outlive the compiler that made them, so every later hdcc reads each released version. A new UNIT_VERSION
// comes with any change to this layout, the version of LLVM, the markers, the numbering of a file's statements or the
// records that host code passes to a launcher.
#pragma once

#include "kernel/kernel.h"

#define UNIT_SECTION ".heddle.units"
#define UNIT_MAGIC "\177hdcc\0\0"

// An object that needs the link stage refers to this, and defines only __wrap_ and this. hdcc links with --wrap.
#define LINK_GUARD "kernels_in_this_object_need_hdcc_to_link_them"

enum { UNIT_VERSION = 1, UNIT_ID_DIGITS = 16 };

// Little-endian. Every version starts with the first two fields. The index and clang's raw bitcode follow.
struct unit_header {
    char magic[8];
    uint64_t version;
    char id[UNIT_ID_DIGITS]; // as unit_id gives it
    uint64_t index_bytes, bitcode_bytes;
    uint64_t deferred_count;
    uint64_t warp_size, widest_cpu_isa, debug; // as in struct settings
};

// An entry of the index is one of these letters, a name and a value. Both texts end with a zero byte.
enum index_entry {
    ENTRY_TARGET = 't',
    ENTRY_DEFERRED = 'k', // the name is the number of a kernel, and the value its launcher_terms
    ENTRY_STRONG = 's',   // a definition; the value is a function's signature
    ENTRY_WEAK = 'w',     // likewise, and its qualified name is a symbol too
    ENTRY_COMMON = 'c',   // the value is its size
    ENTRY_TAKEN = 'a',    // a function whose address is taken, and its signature; a static's name is qualified
    ENTRY_ASSUMED = 'l',  // a finished kernel took the C library's function of this name; the value is the file
};

// A digest of the bitcode and the settings, interned.
const char *unit_id(const struct unit_header *header, const char *bitcode);

// The name of the function that launches a deferred kernel, interned.
const char *launcher_name(const char *id, unsigned number);
// A text that gives the layout of the records that host code passes to it, interned.
const char *launcher_terms(const struct kernel *kernel);

bool has_local_linkage(LLVMValueRef global);
// Every function, variable, alias and ifunc.
GPtrArray *globals_of_module(LLVMModuleRef module);

// Whether a static variable keeps its initial value for ever, so that a kernel needs nothing from the host.
bool is_frozen(LLVMValueRef variable);
