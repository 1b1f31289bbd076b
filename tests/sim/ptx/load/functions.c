// The body of a function: its scopes, registers and labels.
#include "load.h"

enum { MAX_REGISTERS = 1 << 22, MAX_NESTING = 1000 };

static void read_registers(struct loader *loader) {
    struct reader *reader = &loader->reader;
    enum type type = type_named(read_token(reader));
    if (type == NO_TYPE) REJECT(loader, "'%s' is not a type that registers can have here", reader->at[-1].text);
    do {
        struct symbol *symbol = new_symbol(loader, REGISTER, read_name(reader));
        symbol->type = type;
        if (skip_if(reader, "<")) {
            symbol->count = read_literal(reader, U32);
            if (symbol->count > MAX_REGISTERS) REJECT(loader, "there are too many registers");
            expect(reader, ">");
            // A family is kept as "%r<", apart from a register "%r".
            g_ptr_array_add(loader->memory, (char *)(symbol->name = g_strconcat(symbol->name, "<", NULL)));
        }
        symbol->value = new_value(loader, VALUE_REGISTER);
        for (unsigned i = 1; i < symbol->count; i++) new_value(loader, VALUE_REGISTER);
        declare(loader, symbol);
    } while (skip_if(reader, ","));
    expect(reader, ";");
}

static void read_label(struct loader *loader) {
    struct reader *reader = &loader->reader;
    struct symbol *label = new_symbol(loader, LABEL, read_name(reader));
    expect(reader, ":");
    label->value = loader->operations->len;
    declare(loader, label);
    if (!skip_if(reader, ".branchtargets")) return;
    label->kind = BRANCH_TARGETS;
    label->tokens = reader->at;
    do {
        read_name(reader);
        label->count++;
    } while (skip_if(reader, ","));
    expect(reader, ";");
}

static void read_block(struct loader *loader, unsigned depth) {
    struct reader *reader = &loader->reader;
    expect(reader, "{");
    if (depth > MAX_NESTING) REJECT(loader, "blocks nest too deeply");
    uint32_t local_end = loader->local_end;
    open_scope(loader);
    while (!skip_if(reader, "}")) {
        if (looking_at(reader, "{")) read_block(loader, depth + 1);
        else if (skip_if(reader, ".reg")) read_registers(loader);
        else if (skip_if(reader, ".loc") || skip_if(reader, ".pragma")) skip_line(reader);
        else if (*reader->at->text && same(reader->at[1].text, ":")) read_label(loader);
        else if (!read_variables(loader, false)) read_instruction(loader);
    }
    loader->scope = loader->scope->outer;
    loader->local_end = local_end;
}

void jump_to_label(struct loader *loader, const struct token *label) {
    struct jump jump = {loader->operations->len - 1, label, loader->scope};
    g_array_append_val(loader->jumps, jump);
}

static void resolve_jumps(struct loader *loader) {
    for (unsigned i = 0; i < loader->jumps->len; i++) {
        const struct jump *jump = &g_array_index(loader->jumps, struct jump, i);
        const struct symbol *label = look_up(jump->scope, jump->label->text);
        if (!label || label->kind != LABEL) {
            loader->reader.at = jump->label + 1;
            REJECT(loader, "'%s' is not a label", jump->label->text);
        }
        operation_at(loader, jump->operation)->offset = (int64_t)label->value - jump->operation;
    }
    loader->jumps->len = 0;
}

static void translate_callees(struct loader *loader, const struct symbol *function) {
    struct reader *reader = &loader->reader;
    reader->at = function->tokens;
    skip_braces(reader);
    bool in_call = false;
    for (const struct token *token = function->tokens, *end = reader->at; token < end; token++) {
        in_call = same(token->text, "call") || (in_call && *token->text != ';');
        struct symbol *callee = in_call ? look_up(loader->module_scope, token->text) : NULL;
        if (!callee || callee->kind != FUNCTION) continue;
        reader->at = token + 1;
        if (callee->is_entry || !callee->tokens) REJECT(loader, "no .func defines '%s'", callee->name);
        if (callee->in_progress) REJECT(loader, "'%s' is recursive, which the interpreter does not run", callee->name);
        if (callee->placed_in != loader->program_number) translate_function(loader, callee);
    }
}

static void declare_parameters(struct loader *loader, struct symbol *parameter) {
    for (; parameter; parameter = parameter->next) {
        if (!loader->function->is_entry) place_in_frame(loader, parameter);
        declare(loader, parameter);
    }
}

// Callees come first, so that a call knows their addresses.
void translate_function(struct loader *loader, struct symbol *function) {
    function->in_progress = true;
    translate_callees(loader, function);
    function->in_progress = false;
    function->placed_in = loader->program_number;
    function->value = new_value(loader, VALUE_RESERVED);
    value_at(loader, function->value)->slot = loader->program.slot_count++;

    loader->function = function;
    loader->instruction = loader->reader.at = function->tokens;
    loader->local_end = align_up(loader->program.entry.local_bytes, sizeof(uint64_t));
    open_scope(loader);
    declare_parameters(loader, function->parameters);
    uint32_t poison_start = align_up(loader->local_end, sizeof(uint64_t));
    loader->local_end = poison_start;
    declare_parameters(loader, function->results);

    uint32_t first = loader->operations->len;
    emit(loader, (struct operation){.code = OP_POISON_LOCAL});
    emit(loader, (struct operation){.code = OP_POISON_SLOTS});
    read_block(loader, 0);
    loader->instruction = loader->reader.at - 1;
    emit(loader, (struct operation){.code = way_out_of(function), .a = function->value});
    loader->scope = loader->module_scope;
    resolve_jumps(loader);

    uint32_t poison_end = align_up(loader->program.entry.local_bytes, sizeof(uint64_t));
    operation_at(loader, first)->a = literal(loader, LOCAL_START + poison_start);
    operation_at(loader, first)->b = literal(loader, poison_end - poison_start);
    function->address = poison_end > poison_start ? first : first + 1;
    assign_slots(loader, first);
    if (function->address > first && !operation_at(loader, first + 1)->site) function->address++;
}
