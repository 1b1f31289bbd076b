// Random control flow. Every loop counts towards a bound and every backward goto burns fuel, so all of them end.
#include "generator.h"

enum { MAX_DEPTH = 4, MAX_LOOP_DEPTH = 3 };

struct place {
    int depth, loop_depth;
    bool is_uniform; // every thread that has not finished gets here together
    bool may_break, may_continue;
    bool breaks_together, continues_together; // because a barrier may be skipped
    bool is_in_barrier_loop;
};

static Node *random_block(Generator *generator, struct place place);
static Node *random_statement(Generator *generator, struct place place);

static void append(Node *block, Node *statement) { g_ptr_array_add(block->statements, statement); }

static Node *block_of(Generator *generator, Node *first, Node *second) {
    Node *block = statement(generator, BLOCK, 0, NULL, NULL);
    block->statements = program_list(generator->program);
    if (first) append(block, first);
    if (second) append(block, second);
    return block;
}

static Node *increase(Generator *generator, const struct variable *variable, int64_t step) {
    return essential(assign(generator, variable, with_constant(generator, ADD, use(generator, variable), step)));
}

static Node *when(Generator *generator, Node *condition, Node *body) {
    return statement(generator, IF, 0, condition, block_of(generator, body, NULL));
}

static bool may_meet(const Generator *generator, struct place place) {
    return generator->has_barriers && place.is_uniform;
}

// Often keeps the compiler from seeing that a value is the same in the whole block.
static Node *disguised(Generator *generator, Node *value) {
    if (chance(generator, 60)) return value;
    Node *nothing = with_constant(generator, AND, use(generator, generator->hash), 0);
    nothing->operands[1]->is_hidden = true;
    return binary(generator, XOR, value, nothing);
}

static Node *random_if(Generator *generator, struct place place) {
    place.is_uniform = may_meet(generator, place) && chance(generator, 50);
    Node *condition = random_condition(generator, place.is_uniform ? PER_BLOCK : branch_spread(generator), 1);
    Node *node = statement(generator, IF, 0, place.is_uniform ? disguised(generator, condition) : condition, NULL);
    node->operands[1] = random_block(generator, place);
    if (chance(generator, 50)) node->operands[2] = random_block(generator, place);
    return node;
}

static Node *random_switch(Generator *generator, struct place place) {
    place.is_uniform = place.breaks_together = may_meet(generator, place) && chance(generator, 50);
    place.may_break = true;
    Node *value = random_integer(generator, place.is_uniform ? PER_BLOCK : branch_spread(generator), 1);
    if (place.is_uniform) value = disguised(generator, value);
    Node *body = block_of(generator, NULL, NULL);
    int cases = 2 + below(generator, 3), fallback = below(generator, cases + 2), first = below(generator, 8);
    int values = ONE_OF(generator, 4, 8);
    for (int k = 0; k < cases; k++) {
        int label = (first + 3 * k) % values;
        append(body, essential(statement(generator, k == fallback ? DEFAULT : CASE, label, NULL, NULL)));
        if (chance(generator, 80)) append(body, random_block(generator, place));
        if (chance(generator, 45)) append(body, statement(generator, BREAK, 0, NULL, NULL));
    }
    return statement(generator, SWITCH, 0, with_constant(generator, AND, value, values - 1), essential(body));
}

// Each form steps its counter where `continue` cannot skip it.
static Node *random_loop(Generator *generator, struct place place) {
    enum spread spread = branch_spread(generator);
    bool has_barriers = may_meet(generator, place) && chance(generator, 60);
    if (has_barriers) spread = PER_BLOCK;
    place.is_uniform = place.breaks_together = place.continues_together = has_barriers;
    place.is_in_barrier_loop |= has_barriers;
    place.may_break = place.may_continue = true;
    place.loop_depth++;

    int64_t step = chance(generator, 25) ? 32 : 1;
    Node *start = constant(generator, I32, 0), *bound = constant(generator, I32, step * (1 + below(generator, 4)));
    bound->is_hidden = chance(generator, 70); // or the loop is unrolled
    if (step > 1) start = with_constant(generator, AND, random_index(generator, spread, 0), 63);
    else if (chance(generator, 75)) bound = with_constant(generator, AND, random_integer(generator, spread, 1), 3);
    if (has_barriers) bound = disguised(generator, bound);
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
    if (has_barriers && chance(generator, 30)) {
        // Past an iteration's last barrier, each thread may go on to the next when it likes.
        place.is_uniform = place.continues_together = false;
        append(body, random_block(generator, place));
    }
    counter->spread = PER_LANE;
    append(whole, loop);
    return whole;
}

// As in `for (i = own; i < n; i += threads)`, with a body that reads memory.
static Node *random_strided_loop(Generator *generator, struct place place) {
    place = (struct place){place.depth + 1, place.loop_depth + 1, .may_continue = true,
                           .is_in_barrier_loop = place.is_in_barrier_loop};
    int input = (int)ONE_OF(generator, INPUT_X, INPUT_GLOBAL_X, INPUT_GLOBAL_X);
    struct variable *counter = add_variable(generator, "counter", ONE_OF(generator, I32, U32, I64), PER_LANE);
    Node *start = with_constant(generator, SUBTRACT, use(generator, generator->function->variables->pdata[input]),
                                ONE_OF(generator, 0, 0, 0, 5, -3));
    Node *bound = constant(generator, I32, 30 + below(generator, 300));
    bound->is_hidden = chance(generator, 70);
    Node *read = new_node(generator, READ_TABLE, I32, use(generator, counter), NULL);
    Node *body = essential(block_of(generator, mix_into_hash(generator, read), NULL));
    append(body, chance(generator, 50) ? random_block(generator, place) : random_effect(generator));
    Node *loop = statement(generator, FOR, 0, essential(binary(generator, LESS, use(generator, counter), bound)), body);
    loop->operands[2] = increase(generator, counter, ONE_OF(generator, 40, 64, 96, 128));
    return block_of(generator, essential(assign(generator, counter, cast(generator, counter->type, start))), loop);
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

static Node *random_return(Generator *generator) {
    return statement(generator, RETURN, 0, random_value(generator, generator->function->result, PER_LANE, 1), NULL);
}

static Node *random_jump(Generator *generator, struct place place) {
    enum spread spread = branch_spread(generator);
    Node *condition = random_condition(generator, spread, 1), *jump;
    Node *effect = chance(generator, 60) ? random_effect(generator) : NULL;
    bool is_together = place.is_uniform && spread == PER_BLOCK;
    bool may_goto = !place.is_in_barrier_loop && generator->labels_placed < MAX_LABELS;
    if (generator->is_tangled ? chance(generator, 65) : may_goto && chance(generator, 15)) {
        generator->has_barriers = false;
        jump = random_goto(generator);
    } else if (place.may_continue && (is_together || !place.continues_together) && chance(generator, 40)) {
        jump = statement(generator, CONTINUE, 0, NULL, NULL);
    } else if (place.may_break && (is_together || !place.breaks_together) && chance(generator, 65)) {
        jump = statement(generator, BREAK, 0, NULL, NULL);
    } else if (in_kernel(generator)) {
        // Most threads should get to the end.
        condition = new_node(generator, BOTH, I32, condition, random_condition(generator, PER_LANE, 0));
        Node *save = statement(generator, WRITE_OUTPUT, 0, use(generator, generator->hash), NULL);
        jump = block_of(generator, save, statement(generator, FINISH, place.loop_depth, NULL, NULL));
    } else if (is_together || !place.is_in_barrier_loop) {
        generator->has_barriers &= is_together;
        jump = random_return(generator);
    } else jump = random_effect(generator);
    return when(generator, condition, block_of(generator, effect, jump));
}

// Shared memory is written only between two barriers with no read between them, and so may be read anywhere else.
static Node *random_exchange(Generator *generator) {
    generator->may_read_shared = false;
    Node *value = random_value(generator, generator->kernel->shared_type, PER_LANE, 1);
    Node *write = statement(generator, WRITE_SHARED, 0, value, NULL);
    if (in_kernel(generator) && chance(generator, 45)) {
        // As in a tree, where only the first threads have work.
        Node *bound = with_constant(generator, AND, random_integer(generator, PER_BLOCK, 1), 127);
        if (chance(generator, 60)) {
            bound = constant(generator, I32, below(generator, 80));
            bound->is_hidden = chance(generator, 70);
        }
        Node *thread = use(generator, generator->function->variables->pdata[INPUT_THREAD]);
        write = when(generator, binary(generator, ONE_OF(generator, LESS, LESS, EQUAL, GREATER), thread, bound), write);
    } else if (chance(generator, 40)) write = when(generator, random_condition(generator, PER_LANE, 0), write);
    generator->may_read_shared = true;
    Node *block = block_of(generator, essential(statement(generator, BARRIER, 0, NULL, NULL)), write);
    append(block, essential(statement(generator, BARRIER, 0, NULL, NULL)));
    Node *index = random_index(generator, PER_LANE, 1);
    append(block,
           mix_into_hash(generator, new_node(generator, READ_SHARED, generator->kernel->shared_type, index, NULL)));
    return block;
}

// The threads that stay out of the `if` meet nobody again, so its barriers open when they have finished.
static Node *random_last_meeting(Generator *generator, struct place place) {
    Node *node = statement(generator, IF, 0, random_condition(generator, PER_LANE, 1), NULL);
    Node *exchange = random_exchange(generator);
    Node *meeting = block_of(generator, exchange, random_statement(generator, place));
    generator->has_barriers = generator->may_read_shared = generator->may_call_warp = false;
    int side = chance(generator, 30) ? 2 : 1;
    node->operands[side] = meeting;
    if (side == 2 || chance(generator, 30))
        node->operands[3 - side] = block_of(generator, random_effect(generator), NULL);
    return node;
}

static Node *random_meeting(Generator *generator, struct place place) {
    GPtrArray *helpers = generator->kernel->helpers;
    const struct function *callee = helpers->len ? helpers->pdata[below(generator, (int)helpers->len)] : NULL;
    if (callee && callee->has_barriers && (generator->may_call_warp || !callee->calls_warp) && chance(generator, 85))
        return mix_into_hash(generator, random_call_of(generator, callee, 1));
    if (in_kernel(generator) && !place.is_in_barrier_loop && chance(generator, 15))
        return random_last_meeting(generator, place);
    return random_exchange(generator);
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
    generator->statements_left--;
    if (may_meet(generator, place) && chance(generator, place.depth || !in_kernel(generator) ? 45 : 15))
        return random_meeting(generator, place);
    if (generator->statements_left < 0 || place.depth++ >= MAX_DEPTH) return random_effect(generator);
    bool has_long_rows = in_kernel(generator) && generator->kernel->is_launch && generator->kernel->axes[0].count > 32;
    if (has_long_rows && place.depth < 3 && !place.loop_depth && chance(generator, 25))
        return random_strided_loop(generator, place);
    int pick = below(generator, 20);
    if (pick < 4) return random_if(generator, place);
    if (pick < 6 && generator->statements_left > 1) return random_switch(generator, place);
    if (pick < 9 && place.loop_depth < MAX_LOOP_DEPTH) return random_loop(generator, place);
    if (pick < (place.may_break || generator->is_tangled ? 16 : 11)) return random_jump(generator, place);
    return random_effect(generator);
}

static Node *random_block(Generator *generator, struct place place) {
    Node *block = block_of(generator, NULL, NULL);
    for (int left = generator->statements_left > 0 ? 1 + below(generator, 3) : 1; left > 0; left--)
        append(block, random_statement(generator, place));
    return block;
}

// Whether a statement may change the variable.
static bool is_changed(const struct function *function, const Node *body, const struct variable *variable) {
    bool is_field = variable->slot - function->first_field < 2 * FIELDS;
    return mentions(body, ASSIGN, variable) ||
           (is_field && (contains(body, COPY_STRUCT) || contains(body, SHUFFLE_STRUCT) || contains(body, WRITE_FIELD)));
}

static void set_first_values(Generator *generator, Node *body, const Node *middle) {
    GPtrArray *variables = generator->function->variables;
    Node *seed = use(generator, variables->pdata[in_kernel(generator) ? INPUT_ID : PARAMETERS - 1]);
    seed = with_constant(generator, MULTIPLY, cast(generator, generator->hash->type, seed), 0x9e3779b1);
    append(body, assign(generator, generator->hash, seed));
    for (unsigned k = 0; k < variables->len; k++) {
        const struct variable *variable = variables->pdata[k];
        bool matters = mentions(middle, VARIABLE, variable) || is_changed(generator->function, middle, variable);
        if (!variable->is_assignable || !matters || chance(generator, 15)) continue;
        int depth = below(generator, 2);
        Node *first = random_index(generator, branch_spread(generator), depth);
        append(body, assign(generator, variable, is_real(variable->type) ? cast(generator, I16, first) : first));
    }
}

// Ends by giving out a hash of its variables.
Node *random_body(Generator *generator) {
    const struct function *function = generator->function;
    Node *body = block_of(generator, NULL, NULL), *middle = block_of(generator, NULL, NULL);
    while (generator->statements_left > 0)
        append(middle, random_statement(generator, (struct place){.is_uniform = true}));
    while (generator->labels_placed < generator->labels_wanted) append(middle, next_label(generator));
    set_first_values(generator, body, middle);
    append(body, middle);

    for (unsigned k = 0; k < function->variables->len; k++) {
        const struct variable *variable = function->variables->pdata[k];
        if (variable != generator->hash && is_changed(function, middle, variable) &&
            chance(generator, mentions(middle, ASSIGN, variable) && variable->is_assignable ? 90 : 40))
            append(body, mix_into_hash(generator, use(generator, variable)));
    }
    for (unsigned k = 0; k < 2 && contains(body, WRITE_PRIVATE); k++) {
        Node *index = k ? random_index(generator, PER_LANE, 0) : constant(generator, I32, below(generator, 2));
        append(body, mix_into_hash(generator, new_node(generator, READ_PRIVATE, function->private_type, index, NULL)));
    }
    Node *hash = use(generator, generator->hash);
    if (in_kernel(generator)) append(body, statement(generator, WRITE_OUTPUT, 0, hash, NULL));
    else append(body, essential(statement(generator, RETURN, 0, cast(generator, function->result, hash), NULL)));
    return body;
}
