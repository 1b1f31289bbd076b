// The model's statements. Each is walked even when no thread reaches it, since some may wait at a label inside.
#include "model.h"

// Where the threads that jumped wait for the others.
struct meetings {
    Set *after, *next_iteration;
};

static void execute(Frame *frame, Node *node, Set *running, struct meetings meetings);

static void move(Set *from, Set *to) {
    for (int thread = 0; thread < MAX_THREADS; thread++) to->has[thread] |= from->has[thread];
    *from = (Set){0};
}

static void execute_loop(Frame *frame, Node *node, Set *running, struct meetings meetings) {
    Set after = {0}, next_iteration = {0};
    meetings.after = &after;
    meetings.next_iteration = &next_iteration;
    for (bool is_first = true; is_first || !is_empty(running); is_first = false) {
        if (node->kind != DO || !is_first) {
            Set staying = take_where(frame, node->operands[0], running);
            move(running, &after);
            *running = staying;
        }
        execute(frame, node->operands[1], running, meetings);
        move(&next_iteration, running);
        if (node->operands[2]) execute(frame, node->operands[2], running, meetings);
    }
    *running = after;
}

static Set take_case(const Frame *frame, const Node *label, const Values *switched, Set *waiting) {
    Set taken = {0};
    each(thread, frame, waiting) {
        taken.has[thread] = switched->of[thread] == label->value;
        waiting->has[thread] = !taken.has[thread];
    }
    return taken;
}

static void execute_switch(Frame *frame, Node *node, Set *running, struct meetings meetings) {
    Values switched = evaluate(frame, node->operands[0], running);
    GPtrArray *body = node->operands[1]->statements;
    Set waiting = *running, unmatched = *running, after = {0};
    for (unsigned k = 0; k < body->len; k++)
        if (((Node *)body->pdata[k])->kind == CASE) take_case(frame, body->pdata[k], &switched, &unmatched);
    *running = (Set){0};
    meetings.after = &after;
    for (unsigned k = 0; k < body->len; k++) {
        Node *statement = body->pdata[k];
        if (statement->kind == CASE) {
            Set arriving = take_case(frame, statement, &switched, &waiting);
            move(&arriving, running);
        } else if (statement->kind == DEFAULT) move(&unmatched, running);
        else execute(frame, statement, running, meetings);
    }
    move(&unmatched, running);
    move(&after, running);
}

static void apply_effect(Frame *frame, Node *node, int thread, uint64_t a, uint64_t b) {
    struct block *block = frame->block;
    struct results *results = block->results;
    Values *fields = frame->variables + frame->function->first_field;
    switch (node->kind) {
    case ASSIGN: frame->variables[node->variable->slot].of[thread] = a; break;
    case COPY_STRUCT:
    case SHUFFLE_STRUCT: {
        uint64_t source = node->kind == SHUFFLE_STRUCT ? a - 1 : (uint64_t)thread;
        for (int k = 0; k < FIELDS && (a || !node->operands[0]); k++)
            fields[node->value * FIELDS + k].of[thread] = fields[!node->value * FIELDS + k].of[source];
        break;
    }
    case WRITE_FIELD: fields[(a ? 0 : FIELDS) + node->value].of[thread] = b; break;
    case WRITE_PRIVATE: frame->private_array[element(node, a, frame->function->private_length)].of[thread] = b; break;
    case WRITE_SHARED: block->shared.of[thread] = a; break;
    case WRITE_OUTPUT: results->outputs[node->value][block->first_id + thread] = a; break;
    case ATOMIC_ADD: results->counters[element(node, a, COUNTERS)] += b; break;
    case REDUCE:
        results->total = arithmetic(node, block->kernel->reduction, block->kernel->total_type, results->total, a);
        break;
    case RETURN: frame->result.of[thread] = a; break;
    default: g_assert_not_reached();
    }
}

static void execute_effect(Frame *frame, Node *node, const Set *running) {
    if (is_empty(running)) return;
    Values operands[2] = {0};
    for (int k = 0; k < 2 && node->operands[k]; k++) operands[k] = evaluate(frame, node->operands[k], running);
    each(thread, frame, running) apply_effect(frame, node, thread, operands[0].of[thread], operands[1].of[thread]);
}

static void execute(Frame *frame, Node *node, Set *running, struct meetings meetings) {
    switch (node->kind) {
    case BLOCK:
        for (unsigned k = 0; k < node->statements->len; k++)
            execute(frame, node->statements->pdata[k], running, meetings);
        break;
    case IF: {
        Set yes = take_where(frame, node->operands[0], running);
        execute(frame, node->operands[1], &yes, meetings);
        if (node->operands[2]) execute(frame, node->operands[2], running, meetings);
        move(&yes, running);
        break;
    }
    case SWITCH: execute_switch(frame, node, running, meetings); break;
    case FOR:
    case WHILE:
    case DO: execute_loop(frame, node, running, meetings); break;
    case BREAK: move(running, meetings.after); break;
    case CONTINUE: move(running, meetings.next_iteration); break;
    case GOTO: move(running, &frame->at_label[node->value]); break;
    case LABEL: move(&frame->at_label[node->value], running); break;
    case RETURN: execute_effect(frame, node, running); G_GNUC_FALLTHROUGH;
    case FINISH: *running = (Set){0}; break;
    case BARRIER: break; // the threads are in step anyway
    default: execute_effect(frame, node, running);
    }
}

Values call_function(struct block *block, const struct function *function, const Values *arguments, int count,
                     const Set *running) {
    if (is_empty(running)) return (Values){0};
    g_autofree Values *variables = g_new0(Values, function->variables->len);
    g_autofree Frame *frame = g_new(Frame, 1);
    *frame = (Frame){.block = block, .function = function, .variables = variables};
    memcpy(variables, arguments, (size_t)count * sizeof *arguments);
    Set entering = *running, nowhere = {0};
    // Threads that jumped backwards are picked up by another walk.
    for (bool is_done = false; !is_done; entering = (Set){0}) {
        execute(frame, function->body, &entering, (struct meetings){&nowhere, &nowhere});
        is_done = true;
        for (int label = 0; label < MAX_LABELS; label++) is_done &= is_empty(&frame->at_label[label]);
    }
    return frame->result;
}

static void set_inputs(const struct block *block, int thread, Values *inputs) {
    const struct axis *axes = block->kernel->axes;
    int64_t id = block->first_id + thread, rest = id, number = id / block_threads(block->kernel);
    inputs[INPUT_ID].of[thread] = (uint64_t)id;
    for (int k = 0; k < 3; rest /= axes[k++].count)
        inputs[INPUT_X + k].of[thread] = (uint64_t)(axes[k].lower + rest % axes[k].count * axes[k].step);
    inputs[INPUT_THREAD].of[thread] = (uint64_t)thread;
    inputs[INPUT_LANE].of[thread] = (uint64_t)(thread % block->warp_size);
    inputs[INPUT_WARP].of[thread] = (uint64_t)(thread / block->warp_size);
    inputs[INPUT_BLOCK].of[thread] = (uint64_t)number;
    inputs[INPUT_GLOBAL_X].of[thread] = (uint64_t)(number % axes[0].blocks * axes[0].count + id % axes[0].count);
}

struct results run_model(struct program *program, const struct kernel *kernel, unsigned warp_size) {
    int64_t threads = kernel_threads(kernel), batch = kernel->is_launch ? block_threads(kernel) : MAX_THREADS;
    struct results results = {.total = FIRST_TOTAL};
    for (int k = 0; k < OUTPUTS; k++)
        results.outputs[k] = program_allocate(program, (size_t)threads * sizeof(uint64_t));
    for (int64_t first = 0; first < threads; first += batch) {
        struct block block = {kernel, &results, (int)MIN(batch, threads - first), (int)warp_size, .first_id = first};
        Values inputs[LAUNCH_INPUTS] = {0};
        Set all = {0};
        for (int thread = 0; thread < block.threads; thread++) {
            all.has[thread] = true;
            block.shared.of[thread] = wrap(kernel->shared_type, (uint64_t)thread);
            set_inputs(&block, thread, inputs);
        }
        call_function(&block, kernel->function, inputs, kernel->is_launch ? LAUNCH_INPUTS : FOR_INPUTS, &all);
    }
    return results;
}
