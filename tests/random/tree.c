#include "tree.h"

void *program_allocate(struct program *program, size_t bytes) {
    void *memory = g_malloc0(bytes);
    g_ptr_array_add(program->memory, memory);
    return memory;
}

GPtrArray *program_list(struct program *program) {
    GPtrArray *list = g_ptr_array_new();
    g_ptr_array_add(program->lists, list);
    return list;
}

void program_free(struct program *program) {
    g_ptr_array_unref(program->memory);
    g_ptr_array_unref(program->lists);
    g_free(program);
}

uint64_t wrap(enum type type, uint64_t value) {
    unsigned unused = 64 - type_bits(type);
    return is_signed(type) ? (uint64_t)((int64_t)(value << unused) >> unused) : value << unused >> unused;
}

int64_t block_threads(const struct kernel *kernel) {
    return kernel->axes[0].count * kernel->axes[1].count * kernel->axes[2].count;
}

int64_t kernel_threads(const struct kernel *kernel) {
    return block_threads(kernel) * kernel->axes[0].blocks * kernel->axes[1].blocks;
}

bool mentions(const Node *node, enum kind kind, const struct variable *variable) {
    if (!node) return false;
    if (node->kind == kind && (!variable || node->variable == variable)) return true;
    for (unsigned k = 0; node->statements && k < node->statements->len; k++)
        if (mentions(node->statements->pdata[k], kind, variable)) return true;
    for (int k = 0; k < 3; k++)
        if (mentions(node->operands[k], kind, variable)) return true;
    return false;
}

bool contains(const Node *node, enum kind kind) { return mentions(node, kind, NULL); }
