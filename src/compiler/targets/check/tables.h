// What the runtime is told about one kernel, gathered while its code is made.
#pragma once

#include "abi/check.h"
#include "kernel/kernel.h"

// A variable that lives in memory.
struct object {
    enum hd_check_storage storage;
    uint64_t start, bytes;
    LLVMValueRef constant;
    const char *name; // NULL if it has none
    struct place place;
    unsigned number; // 1 + its index in the runtime's table, or 0 while it is not there
};

struct tables {
    const struct kernel *kernel;
    LLVMModuleRef module;
    GHashTable *texts; // the module's strings, by interned text
    LLVMValueRef functions[PART_COUNT];
    GArray *sites, *pointers;
    GPtrArray *files, *listed;
    GHashTable *objects; // by what they stand for: a struct variable, a constant or a local
    uint64_t flags, frame_bytes;
};

struct tables *tables_new(const struct kernel *kernel, LLVMModuleRef module, GHashTable *texts);
void tables_free(struct tables *tables);

LLVMValueRef text_constant(const struct tables *tables, const char *text);
// An instruction's place, or the kernel's if it has none.
struct place place_of_instruction(const struct tables *tables, LLVMValueRef instruction);

// Sets the site's place to the instruction's, and gives its index.
unsigned add_site(struct tables *tables, LLVMValueRef instruction, struct hd_check_site site);
void add_pointer(struct tables *tables, uint64_t offset, bool is_written);
// The object for `key`, which is a copy of `object` if there was none.
struct object *add_object(struct tables *tables, const void *key, struct object object);
// Puts the object in the runtime's table, and gives its number.
unsigned list_object(struct tables *tables, struct object *object);
// Gives the offset of new room in the thread's frame.
uint64_t reserve_in_frame(struct tables *tables, uint64_t bytes, unsigned alignment);

// Fills in all of a struct hd_check_code but its functions and warp size.
void describe_tables(struct tables *tables, LLVMValueRef *words);
