// Random expressions. They have no side effects, so the order of their operands does not matter.
#include "generator.h"
#include "rounding.h"

enum { REAL_VARIABLE_BITS = 20, REAL_EXACT_BITS = 24 };

Node *new_node(Generator *generator, enum kind kind, enum type type, Node *first, Node *second) {
    Node *node = program_allocate(generator->program, sizeof *node);
    *node = (Node){.kind = kind, .type = type, .operands = {first, second}};
    return node;
}

Node *constant(Generator *generator, enum type type, int64_t value) {
    Node *node = new_node(generator, CONSTANT, type, NULL, NULL);
    node->value = wrap(type, (uint64_t)value);
    return node;
}

Node *use(Generator *generator, const struct variable *variable) {
    Node *node = new_node(generator, VARIABLE, variable->type, NULL, NULL);
    node->variable = variable;
    return node;
}

Node *cast(Generator *generator, enum type type, Node *value) {
    return value->type == type ? value : new_node(generator, CAST, type, value, NULL);
}

Node *binary(Generator *generator, enum kind kind, Node *left, Node *right) {
    enum type type = MAX(left->type, I32);
    return new_node(generator, kind, kind >= LESS ? I32 : type, cast(generator, type, left),
                    cast(generator, type, right));
}

Node *with_constant(Generator *generator, enum kind kind, Node *left, int64_t right) {
    return binary(generator, kind, left, constant(generator, MAX(left->type, I32), right));
}

static Node *choice(Generator *generator, Node *condition, Node *yes, Node *no) {
    enum type type = MAX(yes->type, I32);
    Node *node = new_node(generator, CHOICE, type, condition, cast(generator, type, yes));
    node->operands[2] = cast(generator, type, no);
    return node;
}

int64_t near_wrap_point(Generator *generator) {
    uint64_t point = (uint64_t)ONE_OF(generator, 0, 0, 128, 256, -128, 32768, 65536, -32768, 1L << 31, 1L << 31,
                                      1L << 32, -(1L << 31), INT64_MIN);
    return (int64_t)(point - (uint64_t)below(generator, 70));
}

static Node *maybe_hidden(Generator *generator, Node *operation) {
    operation->operands[1]->is_hidden = chance(generator, 40);
    return operation;
}

static Node *with_open_constant(Generator *generator, enum kind kind, Node *left) {
    Node *node = with_constant(generator, kind, left, near_wrap_point(generator));
    node->operands[1]->is_open = chance(generator, 85);
    return maybe_hidden(generator, node);
}

// Prefers the spread that was asked for. Barriers rely on PER_BLOCK giving nothing that lanes can assign.
static Node *random_variable(Generator *generator, enum spread spread, bool wants_input, bool wants_real) {
    GPtrArray *variables = generator->function->variables;
    for (int attempt = 0; attempt < 40; attempt++) {
        const struct variable *variable = variables->pdata[below(generator, (int)variables->len)];
        if (variable->spread > spread || is_real(variable->type) != wants_real || variable == generator->fuel) continue;
        if (attempt < 20 && (variable->spread < spread || (wants_input && variable->slot >= LAUNCH_INPUTS) ||
                             (wants_input && variable->is_assignable)))
            continue;
        return use(generator, variable);
    }
    Node *node = constant(generator, I32, below(generator, 40));
    node->is_hidden = true;
    return node;
}

static enum spread random_spread(Generator *generator, enum spread most) { return below(generator, (int)most + 1); }

// Arithmetic that keeps a stride across lanes, or nearly does.
Node *random_index(Generator *generator, enum spread spread, int depth) {
    if (depth <= 0) {
        Node *leaf = random_variable(generator, spread, chance(generator, 75), false);
        return chance(generator, 35) ? cast(generator, ONE_OF(generator, I32, I32, U32, U64), leaf) : leaf;
    }
    Node *index = random_index(generator, spread, depth - 1);
    enum kind kind;
    switch (below(generator, 15)) {
    case 0:
    case 1: return cast(generator, integer_type(generator), index);
    case 2: return maybe_hidden(generator, with_constant(generator, ADD, index, below(generator, 81) - 40));
    case 3:
        index = maybe_hidden(generator, with_constant(generator, ADD, index, near_wrap_point(generator)));
        return cast(generator, integer_type(generator), index);
    case 4: return with_constant(generator, MULTIPLY, index, ONE_OF(generator, -1, -1, 2, 2, 3, 4, -2, -3, 8, 17, 64));
    case 5:
    case 6:
        kind = ONE_OF(generator, DIVIDE, REMAINDER);
        index = with_constant(generator, kind, index, ONE_OF(generator, 2, 3, 7, 16, 32, 37, 64, 100, 257, -1, -70));
        return maybe_hidden(generator, index);
    case 7:
        return with_constant(generator, AND, index,
                             ONE_OF(generator, 1, 7, 15, 31, 63, 127, 255, 1023, 65535, -2, -8, -16, -32, 254, 0x1f0));
    case 8:
        kind = ONE_OF(generator, SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT);
        return with_constant(generator, kind, index, ONE_OF(generator, 1, 1, 2, 3, 4, 5, 6, 7, 24, 27, 31));
    case 9: return with_open_constant(generator, ONE_OF(generator, MINIMUM, MAXIMUM), index);
    case 10:
        kind = ONE_OF(generator, OR, XOR);
        return with_constant(generator, kind, index, ONE_OF(generator, -1, 1, 3, 16, 32, 64, 256, INT32_MIN));
    case 11: {
        kind = LESS + below(generator, 6);
        Node *edge = with_open_constant(generator, kind, random_index(generator, spread, 1));
        Node *other = random_index(generator, random_spread(generator, spread), 0);
        return choice(generator, edge, index, other);
    }
    default: {
        enum spread other_spread = random_spread(generator, spread);
        Node *other = random_index(generator, other_spread, below(generator, depth));
        if (chance(generator, 50)) return binary(generator, ADD, index, other);
        return chance(generator, 50) ? binary(generator, SUBTRACT, index, other)
                                     : binary(generator, SUBTRACT, other, index);
    }
    }
}

// At most 2^bits in magnitude.
static Node *random_real(Generator *generator, enum type type, enum spread spread, int bits, int depth) {
    if (bits >= REAL_VARIABLE_BITS && chance(generator, 35))
        return cast(generator, type, random_variable(generator, spread, false, true));
    if (depth <= 0 || bits < 16) {
        Node *whole = random_integer(generator, spread, depth - 1);
        return cast(generator, type, cast(generator, below(generator, bits >= 16 ? 4 : 2), whole));
    }
    enum kind kind = ONE_OF(generator, ADD, SUBTRACT, MULTIPLY, MINIMUM, MAXIMUM, CHOICE);
    bits = kind == MULTIPLY ? bits / 2 : kind == ADD || kind == SUBTRACT ? bits - 1 : bits;
    Node *left = random_real(generator, type, spread, bits, depth - 1);
    Node *right = random_real(generator, type, spread, bits, depth - 1);
    if (kind != CHOICE) return binary(generator, kind, left, right);
    return choice(generator, random_condition(generator, spread, depth - 1), left, right);
}

Node *random_read(Generator *generator, enum spread spread) {
    Node *index = random_index(generator, spread, below(generator, 5));
    if (spread == PER_LANE && generator->may_read_shared && chance(generator, 50))
        return new_node(generator, READ_SHARED, generator->kernel->shared_type, index, NULL);
    if (spread == PER_LANE && chance(generator, 25)) {
        if (chance(generator, 40)) index = random_index(generator, PER_BLOCK, 1);
        return new_node(generator, READ_PRIVATE, generator->function->private_type, index, NULL);
    }
    if (spread == PER_LANE && in_kernel(generator) && chance(generator, 10)) {
        int output = below(generator, OUTPUTS);
        Node *node = new_node(generator, READ_OUTPUT, generator->kernel->output_types[output], NULL, NULL);
        node->value = (uint64_t)output;
        return node;
    }
    return new_node(generator, READ_TABLE, ONE_OF(generator, U8, I16, I32, I32, U64), index, NULL);
}

Node *random_shuffle(Generator *generator, Node *value) {
    enum kind kind = SHUFFLE + below(generator, 4);
    Node *lane;
    if (chance(generator, 60)) lane = constant(generator, I32, ONE_OF(generator, 0, 1, 1, 2, 3, 4, 8, 16, 31, 33));
    else lane = random_index(generator, random_spread(generator, PER_LANE), 1);
    if (kind != SHUFFLE && lane->kind != CONSTANT && chance(generator, 80))
        lane = with_constant(generator, AND, lane, ONE_OF(generator, 3, 15, 63));
    Node *node = new_node(generator, kind, value->type, value, cast(generator, kind == SHUFFLE ? I32 : U32, lane));
    node->value = (uint64_t)ONE_OF(generator, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64);
    return node;
}

Node *random_warp_call(Generator *generator, int depth) {
    if (chance(generator, is_plain(generator) ? 55 : 20)) return new_node(generator, ACTIVE_MASK, U64, NULL, NULL);
    if (chance(generator, 50)) {
        enum kind kind = BALLOT + below(generator, 3);
        Node *condition = random_condition(generator, chance(generator, 80) ? PER_LANE : PER_ROW, depth - 1);
        return new_node(generator, kind, kind == BALLOT ? U64 : I32, condition, NULL);
    }
    Node *value = random_integer(generator, chance(generator, 85) ? PER_LANE : PER_ROW, depth - 1);
    Node *node = random_shuffle(generator, value);
    node->uses_memory = chance(generator, 8);
    return node;
}

Node *random_call(Generator *generator, int depth) {
    GPtrArray *helpers = generator->kernel->helpers;
    const struct function *callee = helpers->pdata[below(generator, (int)helpers->len)];
    if (callee->has_barriers || (callee->calls_warp && !generator->may_call_warp))
        return random_integer(generator, PER_LANE, 0);
    return random_call_of(generator, callee, depth);
}

Node *random_call_of(Generator *generator, const struct function *callee, int depth) {
    Node *node = new_node(generator, CALL, callee->result, NULL, NULL);
    node->callee = callee;
    for (int k = 0; k < PARAMETERS; k++) {
        const struct variable *parameter = callee->variables->pdata[k];
        Node *argument = k < 2 ? random_index(generator, parameter->spread, !is_plain(generator))
                               : random_integer(generator, parameter->spread, depth - 1);
        node->operands[k] = cast(generator, parameter->type, argument);
    }
    return node;
}

// The divisor is 0 in lanes that the branch turns off.
static Node *guarded_division(Generator *generator, enum spread spread, Node *dividend) {
    Node *divisor = random_index(generator, random_spread(generator, spread), 1);
    divisor = with_constant(generator, AND, divisor, ONE_OF(generator, 1, 3, 7, 255));
    Node *quotient = binary(generator, ONE_OF(generator, DIVIDE, REMAINDER), dividend, divisor);
    return choice(generator, divisor, quotient, constant(generator, I32, 5));
}

// Cheap to compile, and yet different in each lane and iteration.
static Node *plain_integer(Generator *generator, enum spread spread) {
    if (spread != PER_LANE) return random_index(generator, spread, 0);
    return with_constant(generator, SHIFT_RIGHT, use(generator, generator->hash), 8 + below(generator, 20));
}

static Node *random_rounding(Generator *generator, enum spread spread, Node *first) {
    Node *second = cast(generator, I32, random_index(generator, random_spread(generator, spread), 1));
    Node *node = new_node(generator, ROUNDED, ONE_OF(generator, U32, U64), cast(generator, I32, first), second);
    node->value = (uint64_t)below(generator, ROUNDING_FORMS);
    return node;
}

Node *random_integer(Generator *generator, enum spread spread, int depth) {
    if (is_plain(generator)) return plain_integer(generator, spread);
    if (depth <= 0) return random_variable(generator, spread, false, false);
    if (spread == PER_LANE && generator->may_call_warp && chance(generator, 22))
        return random_warp_call(generator, depth);
    if (spread == PER_LANE && generator->kernel->helpers->len && chance(generator, 8))
        return random_call(generator, depth);
    int pick = below(generator, 13);
    if (pick < 2) return random_index(generator, spread, 1 + below(generator, 4));
    if (pick < 5) return random_read(generator, spread);
    if (pick == 5) {
        Node *real = random_real(generator, F32 + below(generator, 2), spread, REAL_EXACT_BITS, depth);
        return cast(generator, ONE_OF(generator, I32, I64), real);
    }
    Node *left = random_integer(generator, spread, depth - 1);
    if (pick == 6) return cast(generator, integer_type(generator), left);
    if (pick == 9) return random_rounding(generator, spread, left);
    if (pick == 7 && chance(generator, 60)) return guarded_division(generator, spread, left);
    Node *right = random_integer(generator, chance(generator, 70) ? spread : PER_BLOCK, depth - 1);
    if (pick == 8) return choice(generator, random_condition(generator, spread, depth - 1), left, right);
    return binary(generator, ADD + below(generator, MAXIMUM - ADD + 1), left, right);
}

Node *random_value(Generator *generator, enum type type, enum spread spread, int depth) {
    if (is_real(type)) return random_real(generator, type, spread, REAL_VARIABLE_BITS, depth);
    return cast(generator, type, random_integer(generator, spread, depth));
}

Node *random_condition(Generator *generator, enum spread spread, int depth) {
    int pick = below(generator, 10);
    if (depth > 0 && pick < 3) {
        enum spread left_spread = chance(generator, 60) ? spread : random_spread(generator, spread);
        Node *left = random_condition(generator, left_spread, depth - 1);
        Node *right = random_condition(generator, spread, chance(generator, 30) ? depth : depth - 1);
        return new_node(generator, ONE_OF(generator, BOTH, EITHER), I32, left, right);
    }
    if (is_plain(generator)) {
        bool votes = spread == PER_LANE && generator->may_call_warp && chance(generator, 12);
        Node *bits = votes ? random_warp_call(generator, 1) : plain_integer(generator, spread);
        if (spread != PER_LANE) return with_open_constant(generator, LESS + below(generator, 6), bits);
        bits = with_constant(generator, AND, bits, ONE_OF(generator, 1, 1, 3));
        return with_constant(generator, ONE_OF(generator, EQUAL, UNEQUAL), bits, 0);
    }
    if (pick < 6) {
        Node *index = random_index(generator, spread, below(generator, 3));
        return with_open_constant(generator, LESS + below(generator, 6), index);
    }
    Node *value = random_integer(generator, spread, depth);
    if (pick < 8) return with_open_constant(generator, LESS + below(generator, 4), value);
    value = with_constant(generator, AND, value, ONE_OF(generator, 1, 2, 3, 4, 5, 8, 16, 32));
    return with_constant(generator, ONE_OF(generator, EQUAL, UNEQUAL), value, 0);
}
