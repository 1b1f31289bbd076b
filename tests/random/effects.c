// Random statements that change a variable or memory, and hold no other statement.
#include "generator.h"

Node *statement(Generator *generator, enum kind kind, uint64_t value, Node *first, Node *second) {
    Node *node = new_node(generator, kind, I32, first, second);
    node->value = value;
    return node;
}

Node *assign(Generator *generator, const struct variable *variable, Node *value) {
    Node *node = statement(generator, ASSIGN, 0, cast(generator, variable->type, value), NULL);
    node->variable = variable;
    return node;
}

Node *mix_into_hash(Generator *generator, Node *value) {
    if (is_real(value->type)) value = cast(generator, I32, value);
    if (type_bits(value->type) > type_bits(generator->hash->type)) value = new_node(generator, FOLD, U32, value, NULL);
    Node *scaled = with_constant(generator, MULTIPLY, use(generator, generator->hash), 31);
    return assign(generator, generator->hash, binary(generator, ADD, scaled, value));
}

static Node *random_assignment(Generator *generator) {
    GPtrArray *variables = generator->function->variables;
    const struct variable *variable;
    do variable = variables->pdata[below(generator, (int)variables->len)];
    while (!variable->is_assignable);
    enum spread spread = branch_spread(generator);
    if (is_real(variable->type) || chance(generator, 45))
        return assign(generator, variable,
                      random_value(generator, variable->type, spread, is_plain(generator) ? 0 : 2));
    if (chance(generator, 60)) return assign(generator, variable, random_index(generator, spread, 2));
    return assign(generator, variable, with_constant(generator, ADD, use(generator, variable), below(generator, 40)));
}

static Node *random_struct_effect(Generator *generator) {
    if (generator->may_call_warp && chance(generator, 60)) {
        Node *source = random_shuffle(generator, new_node(generator, THREAD_NUMBER, I32, NULL, NULL));
        return statement(generator, SHUFFLE_STRUCT, below(generator, 2), essential(source), NULL);
    }
    Node *condition = random_condition(generator, branch_spread(generator), 0);
    if (chance(generator, 50)) {
        bool is_conditional = chance(generator, 60);
        return statement(generator, COPY_STRUCT, below(generator, 2), is_conditional ? condition : NULL, NULL);
    }
    unsigned number = (unsigned)below(generator, FIELDS);
    const struct variable *field = generator->function->variables->pdata[generator->function->first_field + number];
    return statement(generator, WRITE_FIELD, number, condition, random_value(generator, field->type, PER_LANE, 1));
}

static Node *random_result(Generator *generator) {
    if (generator->kernel->helpers->len && chance(generator, 30)) return random_call(generator, 1);
    if (generator->may_call_warp && chance(generator, 60)) return random_warp_call(generator, 1 + below(generator, 2));
    if (is_plain(generator)) return random_index(generator, branch_spread(generator), 0);
    if (chance(generator, 30)) return random_read(generator, ONE_OF(generator, PER_ROW, PER_LANE, PER_LANE));
    enum spread spread = chance(generator, 85) ? PER_LANE : PER_BLOCK;
    return random_integer(generator, spread, 1 + below(generator, 3));
}

Node *random_effect(Generator *generator) {
    const struct kernel *kernel = generator->kernel;
    int pick = below(generator, in_kernel(generator) ? 15 : 11);
    if (pick < 2) return random_assignment(generator);
    if (pick == 4 && chance(generator, 70)) return random_struct_effect(generator);
    Node *value = random_result(generator);
    if (pick == 5 || (pick == 11 && chance(generator, 50))) {
        Node *index = random_index(generator, branch_spread(generator), 1);
        if (pick == 11) return statement(generator, ATOMIC_ADD, 0, index, cast(generator, U32, value));
        return statement(generator, WRITE_PRIVATE, 0, index, cast(generator, generator->function->private_type, value));
    }
    if (in_kernel(generator) && pick >= 9 && kernel->reduction != CONSTANT)
        return statement(generator, REDUCE, 0, cast(generator, kernel->total_type, value), NULL);
    if (pick < 13) return mix_into_hash(generator, value);
    int output = 1 + below(generator, OUTPUTS - 1);
    return statement(generator, WRITE_OUTPUT, output, cast(generator, kernel->output_types[output], value), NULL);
}
