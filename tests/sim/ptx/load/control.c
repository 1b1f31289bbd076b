// Jumps, calls and the ends of threads.
#include "decode.h"

DECODER(branch) {
    take(loader, "uni");
    emit(loader, (struct operation){.code = OP_JUMP});
    jump_to_label(loader, loader->reader.at);
    read_name(&loader->reader);
}

static struct symbol *read_symbol(struct loader *loader, enum symbol_kind kind, const char *description) {
    next_operand(loader);
    const char *name = read_name(&loader->reader);
    struct symbol *symbol = look_up(loader->scope, name);
    if (!symbol || symbol->kind != kind) REJECT(loader, "'%s' is not %s", name, description);
    return symbol;
}

DECODER(indexed_branch) {
    take_one(loader, "idx");
    take(loader, "uni");
    uint32_t index = read_source(loader, U32);
    const struct symbol *targets = read_symbol(loader, BRANCH_TARGETS, "a list of branch targets");
    emit(loader, (struct operation){.code = OP_JUMP_INDEXED, .a = index, .site = targets->count});
    for (size_t i = 0; i < targets->count; i++) {
        emit(loader, (struct operation){.code = OP_JUMP});
        jump_to_label(loader, targets->tokens + 2 * i);
    }
}

static void copy_parameter(struct loader *loader, const struct symbol *to, const struct symbol *from) {
    if (!to || !from || !to->in_frame || !from->in_frame || to->bytes != from->bytes)
        REJECT(loader, "the call does not match the function's parameters");
    struct operation copy = {.code = OP_COPY_LOCAL, .a = literal(loader, to->address)};
    copy.b = literal(loader, from->address);
    copy.c = literal(loader, to->bytes);
    emit(loader, copy);
}

DECODER(call) {
    take(loader, "uni");
    const struct symbol *result = NULL;
    if (open_list(loader, "(")) {
        result = read_symbol(loader, VARIABLE, "a .param variable");
        close_list(loader, ")");
    }
    const struct symbol *callee =
        read_symbol(loader, FUNCTION, "a function, and the interpreter makes no indirect calls");
    const struct symbol *parameter = callee->parameters;
    if (open_list(loader, "(")) {
        for (; !looking_at(&loader->reader, ")"); parameter = parameter->next)
            copy_parameter(loader, parameter, read_symbol(loader, VARIABLE, "a .param variable"));
        close_list(loader, ")");
    }
    if (parameter) REJECT(loader, "the call lacks '%s'", parameter->name);
    emit(loader,
         (struct operation){.code = OP_CALL, .d = callee->value, .offset = callee->address - loader->operations->len});
    if (result || callee->results) copy_parameter(loader, result, callee->results);
}

DECODER(leave_function) {
    take(loader, "uni");
    const struct symbol *function = loader->function;
    emit(loader, (struct operation){.code = way_out_of(function), .a = function->value});
}

DECODER(stop) { emit(loader, (struct operation){.code = variant}); }

// It may sleep for no time at all.
DECODER(sleep_briefly) {
    require(loader, 63, 70, "nanosleep");
    read_source(loader, take_type(loader, ONLY(U32)));
}

const struct decoder control_decoders[] = {
    {"bra", branch, 0},
    {"brx", indexed_branch, 0},
    {"call", call, 0},
    {"ret", leave_function, 0},
    {"exit", stop, OP_EXIT},
    {"trap", stop, OP_TRAP},
    {"nanosleep", sleep_briefly, 0},
    {0},
};
