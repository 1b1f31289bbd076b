// The state of a load: the module's names, and the kernel that is being translated.
#pragma once

#include "tokens.h"

struct ptx_module {
    GHashTable *programs, *variables; // by name
    GArray *constant_ranges;
};

enum symbol_kind { REGISTER, VARIABLE, FUNCTION, LABEL, BRANCH_TARGETS };

struct symbol {
    enum symbol_kind kind;
    const char *name;
    enum type type;
    uint32_t value, count; // a register's first value and its <count>; the operation at a label

    enum space space;
    uint64_t address, bytes, alignment;
    bool is_extern, is_array;
    bool in_frame; // a parameter of a function or of a call, which is kept in local memory

    const struct token *tokens; // a function's body, or the list of branch targets
    struct symbol *results, *parameters, *next;
    struct ptx_entry entry;
    bool is_entry, never_returns, in_progress;

    unsigned placed_in; // the last program to give this function or shared variable an address
};

struct scope {
    GHashTable *symbols;
    struct scope *outer;
};

// Operations name values until their function is complete, and slots after that. The first values are the fixed slots.
struct value {
    enum { VALUE_REGISTER, VALUE_TEMPORARY, VALUE_CONSTANT, VALUE_RESERVED } kind;
    struct constant constant;
    uint32_t slot;
    uint32_t stretch, last_use;
    bool long_lived;
};

struct jump {
    uint32_t operation;
    const struct token *label;
    struct scope *scope;
};

enum { MAX_MODIFIERS = 12 };

struct loader {
    struct reader reader;
    const struct ptx_load_options *options;
    struct ptx_module *module;
    unsigned version, target;
    GPtrArray *memory, *tables, *functions;
    struct scope *scope, *module_scope;

    unsigned program_number;
    struct program program;
    GArray *operations, *lines, *values, *constants, *jumps, *free_slots;
    GHashTable *literals;
    uint32_t carry;

    struct symbol *function;
    uint32_t local_end;

    const struct token *instruction;
    const char *modifiers[MAX_MODIFIERS]; // those that no decoder has taken yet
    unsigned modifier_count, operand_count;
};

#define REJECT(loader, ...) reject(&(loader)->reader, __VA_ARGS__)

// symbols.c
void *allocate_for_load(struct loader *loader, size_t bytes);
void open_scope(struct loader *loader);
struct symbol *new_symbol(struct loader *loader, enum symbol_kind kind, const char *name);
void declare(struct loader *loader, struct symbol *symbol);
struct symbol *look_up(const struct scope *scope, const char *name);
void require(struct loader *loader, unsigned version, unsigned target, const char *what);

// variables.c
struct symbol *read_parameters(struct loader *loader);
bool read_variables(struct loader *loader, bool is_extern);
void place_in_frame(struct loader *loader, struct symbol *variable);
uint64_t address_of(struct loader *loader, struct symbol *variable);
uint64_t generic_offset(enum space space);

// functions.c
void translate_function(struct loader *loader, struct symbol *function);
void jump_to_label(struct loader *loader, const struct token *label);

static inline enum code way_out_of(const struct symbol *function) {
    return function->is_entry ? OP_EXIT : function->never_returns ? OP_END : OP_RETURN;
}

// slots.c
void assign_slots(struct loader *loader, uint32_t first_operation);

// emit.c. The operation that emit returns moves with the next one.
uint32_t new_value(struct loader *loader, int kind);
uint32_t literal(struct loader *loader, uint64_t bits);
bool is_literal(const struct loader *loader, uint32_t value, uint64_t *bits);
uint32_t parameter_value(struct loader *loader, uint32_t offset, enum type type);
struct operation *emit(struct loader *loader, struct operation operation);
uint32_t compute(struct loader *loader, enum code code, uint32_t a, uint32_t b, uint32_t c);
uint32_t compute_with(struct loader *loader, helper *function, unsigned variant, uint32_t a, uint32_t b, uint32_t c);
uint32_t compute_variant(struct loader *loader, enum code code, unsigned variant, uint32_t a, uint32_t b, uint32_t c);
// To all 64 bits.
uint32_t extend(struct loader *loader, uint32_t value, enum type type);
// A temporary must not be used after it has been assigned.
void assign(struct loader *loader, uint32_t target, uint32_t value);

static inline struct value *value_at(const struct loader *loader, uint32_t number) {
    return &g_array_index(loader->values, struct value, number);
}

static inline struct operation *operation_at(const struct loader *loader, uint32_t number) {
    return &g_array_index(loader->operations, struct operation, number);
}

// instructions.c
void read_instruction(struct loader *loader);
