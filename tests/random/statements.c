// Random statements. Every loop counts towards a bound and every backward goto burns fuel, so all of them end.
#include "generator.h"

enum { MAX_DEPTH = 4, MAX_LOOP_DEPTH = 3 };

struct place {
    int depth, loop_depth;
    bool is_uniform; // every thread that has not finished gets here together
    bool may_break, may_continue;
};

static Node *random_block(Generator *generator, struct place place);

static bool in_kernel(const Generator *generator) { return generator->function == generator->kernel->function; }
static void append(Node *block, Node *statement) { g_ptr_array_add(block->statements, statement); }

static Node *statement(Generator *generator, enum kind kind, uint64_t value, Node *first, Node *second) {
    Node *node = new_node(generator, kind, I32, first, second);
    node->value = value;
    return node;
}

static Node *block_of(Generator *generator, Node *first, Node *second) {
    Node *block = statement(generator, BLOCK, 0, NULL, NULL);
    block->statements = program_list(generator->program);
    if (first) append(block, first);
    if (second) append(block, second);
    return block;
}

static Node *essential(Node *node) {
    node->is_essential = true;
    return node;
}

static Node *assign(Generator *generator, const struct variable *variable, Node *value) {
    Node *node = statement(generator, ASSIGN, 0, cast(generator, variable->type, value), NULL);
    node->variable = variable;
    return node;
}

static Node *increase(Generator *generator, const struct variable *variable, int64_t step) {
    return essential(assign(generator, variable, with_constant(generator, ADD, use(generator, variable), step)));
}

static Node *when(Generator *generator, Node *condition, Node *body) {
    return statement(generator, IF, 0, condition, block_of(generator, body, NULL));
}

static Node *mix_into_hash(Generator *generator, Node *value) {
    if (is_real(value->type)) value = cast(generator, I64, value);
    Node *scaled = with_constant(generator, MULTIPLY, use(generator, generator->hash), 31);
    return assign(generator, generator->hash, binary(generator, ADD, scaled, value));
}

static enum spread branch_spread(Generator *generator) {
    return ONE_OF(generator, PER_BLOCK, PER_ROW, PER_LANE, PER_LANE);
}

static Node *random_assignment(Generator *generator, const struct variable *variable) {
    enum spread spread = branch_spread(generator);
    if (is_real(variable->type) || chance(generator, 45))
        return assign(generator, variable, random_value(generator, variable->type, spread, 2));
    if (chance(generator, 60)) return assign(generator, variable, random_index(generator, spread, 2));
    return assign(generator, variable, with_constant(generator, ADD, use(generator, variable), below(generator, 40)));
}

static Node *random_result(Generator *generator) {
    if (generator->kernel->helpers->len && chance(generator, 15)) return random_call(generator, 1);
    if (generator->may_call_warp && chance(generator, 50)) return random_warp_call(generator, 1 + below(generator, 2));
    if (chance(generator, 40)) {
        Node *first = random_read(generator, PER_LANE);
        return binary(generator, XOR, first, random_read(generator, ONE_OF(generator, PER_ROW, PER_LANE, PER_LANE)));
    }
    enum spread spread = chance(generator, 85) ? PER_LANE : PER_BLOCK;
    return random_integer(generator, spread, 1 + below(generator, 2));
}

static Node *random_effect(Generator *generator) {
    const struct kernel *kernel = generator->kernel;
    GPtrArray *variables = generator->function->variables;
    int pick = below(generator, in_kernel(generator) ? 15 : 11);
    while (pick < 3) {
        const struct variable *variable = variables->pdata[below(generator, (int)variables->len)];
        if (variable->is_assignable && variable != generator->hash) return random_assignment(generator, variable);
    }
    if (pick == 4 && chance(generator, 50)) return statement(generator, COPY_STRUCT, below(generator, 2), NULL, NULL);
    Node *value = random_result(generator);
    if (pick == 5 || pick == 11) {
        Node *index = random_index(generator, branch_spread(generator), 1);
        if (pick == 11) return statement(generator, ATOMIC_ADD, 0, index, cast(generator, U32, value));
        return statement(generator, WRITE_PRIVATE, 0, index, cast(generator, generator->function->private_type, value));
    }
    if (pick < 11) return mix_into_hash(generator, value);
    if (pick < 14 && kernel->reduction != CONSTANT)
        return statement(generator, REDUCE, 0, cast(generator, kernel->total_type, value), NULL);
    int output = 1 + below(generator, OUTPUTS - 1);
    return statement(generator, WRITE_OUTPUT, output, cast(generator, kernel->output_types[output], value), NULL);
}

static Node *random_if(Generator *generator, struct place place) {
    enum spread spread = branch_spread(generator);
    place.is_uniform &= spread == PER_BLOCK;
    Node *node = statement(generator, IF, 0, random_condition(generator, spread, 1), NULL);
    node->operands[1] = random_block(generator, place);
    if (chance(generator, 50)) node->operands[2] = random_block(generator, place);
    return node;
}

static Node *random_switch(Generator *generator, struct place place) {
    Node *value = random_integer(generator, branch_spread(generator), 1), *body = block_of(generator, NULL, NULL);
    place.is_uniform = false;
    place.may_break = true;
    int cases = 2 + below(generator, 3), fallback = below(generator, cases + 2), first = below(generator, 8);
    for (int k = 0; k < cases; k++) {
        append(body, essential(statement(generator, k == fallback ? DEFAULT : CASE, (first + 3 * k) % 8, NULL, NULL)));
        if (chance(generator, 85)) append(body, random_block(generator, place));
        if (chance(generator, 55)) append(body, statement(generator, BREAK, 0, NULL, NULL));
    }
    return statement(generator, SWITCH, 0, with_constant(generator, AND, value, 7), essential(body));
}

// Each form steps its counter where `continue` cannot skip it.
static Node *random_loop(Generator *generator, struct place place) {
    enum spread spread = branch_spread(generator);
    bool has_barriers = place.is_uniform && generator->has_barriers && chance(generator, 60);
    if (has_barriers) spread = PER_BLOCK;
    place.is_uniform = has_barriers;
    place.may_break = place.may_continue = !has_barriers;
    place.loop_depth++;

    int64_t step = chance(generator, 25) ? 32 : 1;
    Node *start = constant(generator, I32, 0), *bound = constant(generator, I32, step * (1 + below(generator, 4)));
    if (step > 1) start = with_constant(generator, AND, random_index(generator, spread, 0), 63);
    else if (chance(generator, 75)) bound = with_constant(generator, AND, random_integer(generator, spread, 1), 3);
    struct variable *counter = add_variable(generator, "counter", ONE_OF(generator, I32, I32, U32, I64, U8), PER_LANE);
    Node *test = binary(generator, LESS, use(generator, counter), bound), *advance = increase(generator, counter, step);
    Node *whole = block_of(generator, essential(assign(generator, counter, start)), NULL);
    Node *body = essential(block_of(generator, NULL, NULL)), *loop = statement(generator, WHILE, 0, test, body);

    int form = below(generator, 6);
    if (form < 2) {
        loop->kind = FOR;
        loop->operands[2] = advance;
    } else append(body, advance);
    if (form == 2) loop->kind = DO;
    if (form == 3) {
        const struct variable *flag = add_variable(generator, "flag", ONE_OF(generator, I32, U8), PER_LANE);
        append(whole, essential(assign(generator, flag, constant(generator, I32, 1))));
        Node *stop = essential(assign(generator, flag, constant(generator, I32, 0)));
        append(body, essential(when(generator, with_constant(generator, EQUAL, test, 0), stop)));
        loop->operands[0] = use(generator, flag);
    }
    if (form == 4) {
        Node *leave = block_of(generator, random_effect(generator), statement(generator, BREAK, 0, NULL, NULL));
        append(body, essential(when(generator, with_constant(generator, EQUAL, test, 0), leave)));
        loop->operands[0] = constant(generator, I32, 1);
    }
    essential(loop->operands[0]);
    counter->spread = has_barriers ? PER_BLOCK : MAX(spread, PER_ROW);
    append(body, random_block(generator, place));
    counter->spread = PER_LANE;
    append(whole, loop);
    return whole;
}

static Node *random_goto(Generator *generator) {
    unsigned label = generator->is_tangled ? (unsigned)below(generator, MAX_LABELS) : generator->labels_placed;
    generator->labels_wanted = MAX(generator->labels_wanted, label + 1);
    Node *jump = statement(generator, GOTO, label, NULL, NULL);
    if (label >= generator->labels_placed) return jump;
    Node *burn = block_of(generator, increase(generator, generator->fuel, 1), jump);
    Node *has_fuel = with_constant(generator, LESS, use(generator, generator->fuel), 3);
    return when(generator, essential(has_fuel), burn);
}

static Node *random_jump(Generator *generator, struct place place) {
    Node *condition = random_condition(generator, branch_spread(generator), 1), *jump;
    bool may_goto = !generator->has_barriers && generator->labels_placed < MAX_LABELS;
    if (generator->is_tangled ? chance(generator, 65) : may_goto && chance(generator, 10))
        jump = random_goto(generator);
    else if (place.may_continue && chance(generator, 40)) jump = statement(generator, CONTINUE, 0, NULL, NULL);
    else if (place.may_break && chance(generator, 75)) jump = statement(generator, BREAK, 0, NULL, NULL);
    else if (!in_kernel(generator))
        jump = statement(generator, RETURN, 0, random_value(generator, generator->function->result, PER_LANE, 1), NULL);
    else {
        // Most threads should get to the end.
        condition = new_node(generator, BOTH, I32, condition, random_condition(generator, PER_LANE, 0));
        Node *save = statement(generator, WRITE_OUTPUT, 0, use(generator, generator->hash), NULL);
        jump = block_of(generator, save, statement(generator, FINISH, place.loop_depth, NULL, NULL));
    }
    return when(generator, condition,
                block_of(generator, chance(generator, 60) ? random_effect(generator) : NULL, jump));
}

// Shared memory is written only between two barriers with no read between them, and so may be read anywhere else.
static Node *random_exchange(Generator *generator) {
    generator->may_read_shared = false;
    Node *value = random_value(generator, generator->kernel->shared_type, PER_LANE, 1);
    Node *write = statement(generator, WRITE_SHARED, 0, value, NULL);
    if (chance(generator, 40)) write = when(generator, random_condition(generator, PER_LANE, 0), write);
    generator->may_read_shared = true;
    Node *block = block_of(generator, essential(statement(generator, BARRIER, 0, NULL, NULL)), write);
    append(block, essential(statement(generator, BARRIER, 0, NULL, NULL)));
    return block;
}

static Node *next_label(Generator *generator) {
    // The lanes that jumped here are not promised to meet the others again.
    generator->may_call_warp = false;
    return statement(generator, LABEL, generator->labels_placed++, NULL, NULL);
}

static Node *random_statement(Generator *generator, struct place place) {
    bool is_wanted = generator->labels_placed < generator->labels_wanted;
    bool label_fits = generator->is_tangled ? generator->labels_placed < MAX_LABELS : is_wanted && !place.loop_depth;
    if (label_fits && chance(generator, 20)) return next_label(generator);
    if (generator->has_barriers && place.is_uniform && chance(generator, 25)) return random_exchange(generator);
    if (generator->statements_left-- <= 0 || place.depth++ >= MAX_DEPTH) return random_effect(generator);
    int pick = below(generator, 20);
    if (pick < 4) return random_if(generator, place);
    if (pick < 5) return random_switch(generator, place);
    if (pick < 8 && place.loop_depth < MAX_LOOP_DEPTH) return random_loop(generator, place);
    if (pick < (place.may_break || generator->is_tangled ? 13 : 9)) return random_jump(generator, place);
    return random_effect(generator);
}

static Node *random_block(Generator *generator, struct place place) {
    Node *block = block_of(generator, NULL, NULL);
    for (int left = generator->statements_left > 0 ? 1 + below(generator, 3) : 1; left > 0; left--)
        append(block, random_statement(generator, place));
    return block;
}

// Ends by giving out a hash of its variables.
Node *random_body(Generator *generator) {
    const struct function *function = generator->function;
    Node *body = block_of(generator, NULL, NULL);
    unsigned declared = function->variables->len;
    for (unsigned k = 0; k < declared; k++) {
        const struct variable *variable = function->variables->pdata[k];
        if (!variable->is_assignable || chance(generator, 50)) continue;
        Node *index = random_index(generator, branch_spread(generator), 1);
        append(body, assign(generator, variable, is_real(variable->type) ? cast(generator, I16, index) : index));
    }
    while (generator->statements_left > 0)
        append(body, random_statement(generator, (struct place){.is_uniform = true}));
    while (generator->labels_placed < generator->labels_wanted) append(body, next_label(generator));

    for (unsigned k = 0; k < function->variables->len; k++) {
        const struct variable *variable = function->variables->pdata[k];
        if ((variable->is_assignable || k >= declared) && chance(generator, 60))
            append(body, mix_into_hash(generator, use(generator, variable)));
    }
    for (unsigned k = 0; k < MIN(function->private_length, 4) && contains(body, WRITE_PRIVATE); k++) {
        Node *index = constant(generator, I32, k);
        append(body, mix_into_hash(generator, new_node(generator, READ_PRIVATE, function->private_type, index, NULL)));
    }
    Node *hash = use(generator, generator->hash);
    if (in_kernel(generator)) append(body, statement(generator, WRITE_OUTPUT, 0, hash, NULL));
    else append(body, essential(statement(generator, RETURN, 0, cast(generator, function->result, hash), NULL)));
    return body;
}
