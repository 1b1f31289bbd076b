// The model's expressions. Where C would leave a result undefined, it gives one and asks the printer for a guard.
#include "model.h"
#include "rounding.h"
#include "table.h"

static bool is_less(enum type type, uint64_t a, uint64_t b) {
    return is_signed(type) ? (int64_t)a < (int64_t)b : a < b;
}

static uint64_t divide(Node *node, enum kind kind, enum type type, uint64_t a, uint64_t b) {
    bool is_least = a == UINT64_MAX << (type_bits(type) - 1);
    if (!b || (is_signed(type) && is_least && b == UINT64_MAX)) {
        node->needs_guard = true;
        return a;
    }
    if (is_signed(type)) return (uint64_t)(kind == DIVIDE ? (int64_t)a / (int64_t)b : (int64_t)a % (int64_t)b);
    return kind == DIVIDE ? a / b : a % b;
}

static uint64_t shift(Node *node, enum kind kind, enum type type, uint64_t a, uint64_t b) {
    uint64_t count = element(node, b, type_bits(type));
    if (kind == SHIFT_LEFT) return wrap(type, a << count);
    return is_signed(type) ? (uint64_t)((int64_t)a >> count) : a >> count;
}

uint64_t arithmetic(Node *node, enum kind kind, enum type type, uint64_t a, uint64_t b) {
    int64_t exact = 0;
    bool overflows = false;
    switch (kind) {
    case ADD: overflows = __builtin_add_overflow((int64_t)a, (int64_t)b, &exact); break;
    case SUBTRACT: overflows = __builtin_sub_overflow((int64_t)a, (int64_t)b, &exact); break;
    case MULTIPLY: overflows = __builtin_mul_overflow((int64_t)a, (int64_t)b, &exact); break;
    case DIVIDE:
    case REMAINDER: return divide(node, kind, type, a, b);
    case SHIFT_LEFT:
    case SHIFT_RIGHT: return shift(node, kind, type, a, b);
    case AND: return a & b;
    case OR: return a | b;
    case XOR: return a ^ b;
    case MINIMUM: return is_less(type, a, b) ? a : b;
    case MAXIMUM: return is_less(type, a, b) ? b : a;
    case LESS: return is_less(type, a, b);
    case LESS_OR_EQUAL: return !is_less(type, b, a);
    case GREATER: return is_less(type, b, a);
    case GREATER_OR_EQUAL: return !is_less(type, a, b);
    case EQUAL: return a == b;
    case UNEQUAL: return a != b;
    default: g_assert_not_reached();
    }
    uint64_t result = wrap(type, (uint64_t)exact);
    node->needs_guard |= is_signed(type) && (overflows || result != (uint64_t)exact);
    return result;
}

uint64_t element(Node *access, uint64_t index, uint64_t length) {
    g_assert(length);
    access->needs_guard |= index >= length;
    return index % length;
}

static uint64_t read_table(Node *node, uint64_t index) {
    g_assert(node->operands[0]);
    node->needs_guard |=
        index + TABLE_REACH >= 2 * TABLE_REACH || ((int64_t)index < 0 && node->operands[0]->type == U64);
    return table_entry((int64_t)arithmetic(node, REMAINDER, node->operands[0]->type, index, TABLE_PERIOD));
}

static uint64_t ballot(const Frame *frame, int thread, const Set *running, const Values *votes) {
    int size = frame->block->warp_size, first = thread - thread % size;
    uint64_t mask = 0;
    for (int lane = 0; lane < size; lane++)
        if (running->has[first + lane] && (!votes || votes->of[first + lane])) mask |= (uint64_t)1 << lane;
    return mask;
}

static uint64_t shuffle(const Frame *frame, Node *node, int thread, const Set *running, const Values *values,
                        int64_t operand) {
    int64_t size = frame->block->warp_size, lane = thread % size, source;
    int64_t width = node->value && (int64_t)node->value < size ? (int64_t)node->value : size;
    int64_t base = lane - lane % width;
    if (node->kind == SHUFFLE) source = base + (operand & (width - 1));
    else if (node->kind == SHUFFLE_UP) source = lane - operand >= base ? lane - operand : lane;
    else if (node->kind == SHUFFLE_DOWN) source = lane + operand < base + width ? lane + operand : lane;
    else source = (lane ^ operand) < base + width ? lane ^ operand : lane;
    source += thread - lane;
    node->needs_guard |= !running->has[source];
    return running->has[source] ? values->of[source] : 0;
}

static uint64_t value_in_thread(Frame *frame, Node *node, int thread, const Set *running, const Values *operands) {
    const struct block *block = frame->block;
    uint64_t a = operands[0].of[thread], b = operands[1].of[thread];
    switch (node->kind) {
    case CONSTANT: return node->value;
    case VARIABLE: return frame->variables[node->variable->slot].of[thread];
    case THREAD_NUMBER: return (uint64_t)thread + 1;
    case CAST: return a;
    case FOLD: return a ^ a >> 32;
    case ROUNDED:
        if (node->type == U32) return rounded_u32((int)node->value, (int32_t)a, (int32_t)b);
        return rounded_u64((int)node->value, (int32_t)a, (int32_t)b);
    case READ_TABLE: return read_table(node, a);
    case READ_PRIVATE: return frame->private_array[element(node, a, frame->function->private_length)].of[thread];
    case READ_SHARED: return block->shared.of[element(node, a, (uint64_t)block->threads)];
    case READ_OUTPUT: return block->results->outputs[node->value][block->first_id + thread];
    case BALLOT: return ballot(frame, thread, running, operands);
    case ANY: return ballot(frame, thread, running, operands) != 0;
    case ALL: return ballot(frame, thread, running, operands) == ballot(frame, thread, running, NULL);
    case ACTIVE_MASK: return ballot(frame, thread, running, NULL);
    case SHUFFLE:
    case SHUFFLE_UP:
    case SHUFFLE_DOWN:
    case SHUFFLE_XOR: return shuffle(frame, node, thread, running, operands, (int64_t)b);
    default: g_assert(node->operands[0]); return arithmetic(node, node->kind, node->operands[0]->type, a, b);
    }
}

Set take_where(Frame *frame, Node *condition, Set *running) {
    Values values = evaluate(frame, condition, running);
    Set taken = {0};
    each(thread, frame, running) {
        taken.has[thread] = values.of[thread] != 0;
        running->has[thread] = !taken.has[thread];
    }
    return taken;
}

static Values branch(Frame *frame, Node *node, const Set *running) {
    Set no = *running, yes = take_where(frame, node->operands[0], &no);
    Values values = evaluate(frame, node->operands[1], node->kind == EITHER ? &no : &yes);
    if (node->kind == CHOICE) {
        Values others = evaluate(frame, node->operands[2], &no);
        each(thread, frame, &no) values.of[thread] = others.of[thread];
    } else {
        each(thread, frame, running) values.of[thread] = values.of[thread] || (node->kind == EITHER && yes.has[thread]);
    }
    return values;
}

// A bound that some running thread hits exactly splits the lanes, which a blind guess would seldom do.
static void settle(const Frame *frame, Node *bound, const Values *values, const Set *running) {
    uint64_t count = 0, seen = 0;
    each(thread, frame, running) count++;
    uint64_t chosen = (bound->value * 7 + 3) % MAX(count, 1);
    each(thread, frame, running) {
        if (seen++ == chosen) bound->value = values->of[thread];
    }
    bound->is_open = false;
}

// Gives 0 in the threads that are not running.
Values evaluate(Frame *frame, Node *node, const Set *running) {
    if (is_empty(running)) return (Values){0};
    node->is_reached = true;
    each(thread, frame, running)
        node->is_divergent |= (thread ^ 1) < frame->block->threads && !running->has[thread ^ 1];
    if (node->kind == CHOICE || node->kind == BOTH || node->kind == EITHER) return branch(frame, node, running);
    Values operands[3] = {0}, values = {0};
    for (int k = 0; k < 3 && node->operands[k]; k++) {
        if (k == 1 && node->operands[k]->is_open) settle(frame, node->operands[k], operands, running);
        operands[k] = evaluate(frame, node->operands[k], running);
    }
    if (node->kind == CALL) return call_function(frame->block, node->callee, operands, PARAMETERS, running);
    each(thread, frame, running)
        values.of[thread] = wrap(node->type, value_in_thread(frame, node, thread, running, operands));
    return values;
}
