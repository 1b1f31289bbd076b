#include "shrink.h"

struct shrinker {
    struct program *program;
    bool (*still_fails)(struct program *program, void *context);
    void *context;
    bool cuts_expressions;
};

static bool try_replacing(const struct shrinker *shrinker, Node *node, Node replacement) {
    Node original = *node;
    *node = replacement;
    if (shrinker->still_fails(shrinker->program, shrinker->context)) return true;
    *node = original;
    return false;
}

static bool try_dropping(const struct shrinker *shrinker, Node *statement) {
    if (statement->is_essential || contains(statement, LABEL)) return false;
    if (statement->kind == BLOCK && statement->statements->len < 2) return false;
    return try_replacing(shrinker, statement, (Node){BLOCK, .statements = program_list(shrinker->program)});
}

// A mask or a cast keeps a trip count or a float small, so neither gives way to its operand.
static void shrink_expression(const struct shrinker *shrinker, Node *node) {
    if (!node || node->is_essential || node->kind == CONSTANT || node->kind == VARIABLE) return;
    if (try_replacing(shrinker, node, (Node){CONSTANT, node->type, .value = 1})) return;
    bool may_give_way = node->kind != AND && node->kind != CAST;
    for (int k = 0; k < 3 && may_give_way; k++) {
        const Node *operand = node->operands[k];
        if (operand && operand->type == node->type && operand->kind != CONSTANT &&
            try_replacing(shrinker, node, *operand)) {
            shrink_expression(shrinker, node);
            return;
        }
    }
    for (int k = 0; k < 3; k++) shrink_expression(shrinker, node->operands[k]);
}

// From the end, because later statements keep earlier ones alive.
static void shrink_statement(const struct shrinker *shrinker, Node *node) {
    if (!node || (node->is_essential && node->kind != BLOCK)) return;
    if (node->kind < BLOCK) {
        if (shrinker->cuts_expressions) shrink_expression(shrinker, node);
        return;
    }
    if (try_dropping(shrinker, node)) return;
    for (unsigned k = node->statements ? node->statements->len : 0; k > 0; k--)
        shrink_statement(shrinker, node->statements->pdata[k - 1]);
    for (int k = 2; k >= 0; k--) shrink_statement(shrinker, node->operands[k]);
}

static void shrink_function(const struct shrinker *shrinker, const struct function *function) {
    GPtrArray *body = function->body->statements;
    for (unsigned k = body->len; k > 0; k--) shrink_statement(shrinker, body->pdata[k - 1]);
}

static bool try_dropping_kernels(const struct shrinker *shrinker, unsigned first, unsigned end) {
    struct kernel **kernels = (struct kernel **)shrinker->program->kernels->pdata;
    for (unsigned k = first; k < end; k++) kernels[k]->is_dropped = true;
    if (shrinker->still_fails(shrinker->program, shrinker->context)) return true;
    for (unsigned k = first; k < end; k++) kernels[k]->is_dropped = false;
    return false;
}

// By halves, since the time of a try grows with the kernels that are left.
static void drop_kernels(const struct shrinker *shrinker, unsigned first, unsigned end) {
    if (end - first < 2) return;
    unsigned middle = (first + end) / 2;
    bool needs_first = !try_dropping_kernels(shrinker, first, middle);
    bool needs_second = !needs_first || !try_dropping_kernels(shrinker, middle, end);
    if (needs_first) drop_kernels(shrinker, first, middle);
    if (needs_second) drop_kernels(shrinker, middle, end);
}

void shrink(struct program *program, bool (*still_fails)(struct program *program, void *context), void *context) {
    struct shrinker shrinker = {program, still_fails, context, false};
    drop_kernels(&shrinker, 0, program->kernels->len);
    for (int round = 0; round < 2; round++, shrinker.cuts_expressions = true) {
        for (unsigned k = 0; k < program->kernels->len; k++) {
            const struct kernel *kernel = program->kernels->pdata[k];
            if (kernel->is_dropped) continue;
            shrink_function(&shrinker, kernel->function);
            for (unsigned helper = 0; helper < kernel->helpers->len && contains(kernel->function->body, CALL); helper++)
                shrink_function(&shrinker, kernel->helpers->pdata[helper]);
        }
    }
}
