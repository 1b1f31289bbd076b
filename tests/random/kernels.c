// Random kernels: their extents, variables and helper functions.
#include "generator.h"
#include "model.h"

enum {
    KERNELS = 50,
    PINNED_KERNELS = 20,
    CANDIDATES = 4,
    DEAD_CODE_PENALTY = 3,
    DIVERGENT_WARP_CALL_BONUS = 12,
    MEETING_HELPER_BONUS = 20
};

// Compiling takes nearly all the time, so most kernels are small: either in their expressions, or in their statements.
static const struct scale *random_scale(Generator *generator, bool has_barriers) {
    static const struct scale branching = {3, 7, 4, 60}, calculating = {1, 2, 100, 42}, medium = {5, 12, 40, 160},
                              large = {10, 24, 100, 700};
    int pick = below(generator, 200);
    if (has_barriers && pick < 193) return &branching;
    return pick < 110 ? &branching : pick < 193 ? &calculating : pick < 199 ? &medium : &large;
}

static struct variable *add_named(Generator *generator, const char *name, enum type type, enum spread spread) {
    struct variable *variable = program_allocate(generator->program, sizeof *variable);
    *variable = (struct variable){.type = type, .spread = spread, .slot = generator->function->variables->len};
    g_strlcpy(variable->name, name, sizeof variable->name);
    g_ptr_array_add(generator->function->variables, variable);
    return variable;
}

struct variable *add_variable(Generator *generator, const char *name, enum type type, enum spread spread) {
    g_autofree char *numbered = g_strdup_printf("%s%u", name, generator->function->variables->len);
    return add_named(generator, numbered, type, spread);
}

static void add_locals(Generator *generator) {
    generator->function->first_field = generator->function->variables->len;
    enum type types[FIELDS];
    for (int k = 0; k < 2 * FIELDS; k++) {
        if (k < FIELDS) types[k] = below(generator, TYPE_COUNT);
        g_autofree char *name = g_strdup_printf("%s.%c", k < FIELDS ? "left" : "right", 'a' + k % FIELDS);
        add_named(generator, name, types[k % FIELDS], PER_LANE)->is_assignable = true;
    }
    for (int left = 1 + below(generator, 3); left > 0; left--)
        add_variable(generator, "value", below(generator, TYPE_COUNT), PER_LANE)->is_assignable = true;
    generator->hash = add_named(generator, "hash", generator->kernel->output_types[0], PER_LANE);
    generator->fuel = add_named(generator, "fuel", I32, PER_LANE);
}

static void add_inputs(Generator *generator) {
    static const char *const names[] = {"id", "x", "y", "z", "thread", "lane", "warp", "block", "global_x"};
    static const enum spread spreads[] = {PER_LANE, PER_LANE, PER_ROW,   PER_ROW, PER_LANE,
                                          PER_LANE, PER_ROW,  PER_BLOCK, PER_LANE};
    bool is_launch = generator->kernel->is_launch;
    enum type type = is_launch ? ONE_OF(generator, I32, I32, U32, I64) : I64;
    for (int k = 0; k < (is_launch ? LAUNCH_INPUTS : FOR_INPUTS); k++)
        add_named(generator, names[k], k == INPUT_ID ? I64 : type, spreads[k]);
}

static struct function *random_function(Generator *generator, bool is_kernel) {
    struct kernel *kernel = generator->kernel;
    struct function *function = program_allocate(generator->program, sizeof *function);
    *generator = (Generator){generator->random, generator->program, kernel, generator->scale, .function = function};
    function->number = kernel->number * 10 + kernel->helpers->len;
    function->variables = program_list(generator->program);
    function->result = integer_type(generator);
    function->private_type = integer_type(generator);
    function->private_length = ONE_OF(generator, 2, 4, 8, MAX_PRIVATE);
    function->is_private_padded = chance(generator, 30);
    if (is_kernel) {
        kernel->function = function;
        add_inputs(generator);
    } else {
        for (int k = 0; k < PARAMETERS; k++)
            add_variable(generator, "parameter", integer_type(generator), k ? PER_LANE : PER_BLOCK);
    }
    add_locals(generator);

    function->has_barriers = kernel->has_barriers && (is_kernel || chance(generator, 70));
    generator->has_barriers = generator->may_read_shared = function->has_barriers;
    bool may_call_warp = kernel->calls_warp && (is_kernel || chance(generator, 75));
    generator->is_tangled = !generator->has_barriers && chance(generator, may_call_warp ? 4 : 20);
    generator->may_call_warp = function->calls_warp = may_call_warp && !generator->is_tangled;
    const struct scale *scale = generator->scale;
    int statements = scale->least_statements + below(generator, scale->most_statements - scale->least_statements + 1);
    generator->statements_left = is_kernel ? statements : (statements + 1) / 2;
    function->body = random_body(generator);
    return function;
}

static void choose_block(Generator *generator, struct kernel *kernel) {
    static const int shapes[][3] = {{32, 1, 1},  {40, 1, 1}, {96, 1, 1}, {64, 1, 1}, {128, 1, 1}, {5, 1, 1},
                                    {16, 16, 1}, {8, 8, 1},  {48, 2, 1}, {32, 3, 1}, {16, 3, 1},  {24, 4, 1},
                                    {1, 40, 1},  {4, 16, 1}, {7, 3, 2},  {8, 2, 4},  {16, 2, 2},  {64, 2, 1}};
    // On the CPU these get narrow vectors, and compile several times faster. One of unknown shape is the slowest.
    static const int narrow_shapes[][3] = {{8, 1, 1}, {8, 1, 1},  {7, 1, 1},  {4, 2, 1}, {2, 2, 2},
                                           {2, 3, 1}, {16, 1, 1}, {13, 1, 1}, {8, 2, 1}};
    bool is_narrow = chance(generator, kernel->has_barriers ? 35 : 72), is_hidden = !is_narrow && chance(generator, 15);
    const int *shape = is_narrow ? narrow_shapes[below(generator, G_N_ELEMENTS(narrow_shapes))]
                                 : shapes[below(generator, G_N_ELEMENTS(shapes))];
    kernel->counts_by_warps = chance(generator, 70);
    kernel->dimensions = shape[2] > 1 ? 3 : shape[1] > 1 ? 2 : 1;
    for (int k = 0; k < kernel->dimensions; k++) {
        kernel->axes[k].count = shape[k];
        kernel->axes[k].is_hidden = is_hidden && chance(generator, 85);
        if (k < 2) kernel->axes[k].blocks = is_narrow && !k ? 6 : 1 + below(generator, 2);
    }
}

static void choose_ranges(Generator *generator, struct kernel *kernel) {
    kernel->dimensions = ONE_OF(generator, 1, 1, 1, 2, 2, 3);
    for (int k = 0; k < kernel->dimensions; k++) {
        struct axis *axis = &kernel->axes[k];
        axis->count = k ? 1 + below(generator, 3) : ONE_OF(generator, 1, 3, 7, 16, 33, 64, 77, 100, 131, 259);
        // Rows this short may leave the lanes to the next loop out.
        if (k == 1 && kernel->axes[0].count <= 3) axis->count = ONE_OF(generator, 2, 19, 37, 70);
        axis->step = ONE_OF(generator, 1, 1, 1, 1, 2, 3, 4, 16);
        axis->slack = below(generator, (int)axis->step);
        axis->is_hidden = chance(generator, 55);
        if (chance(generator, 60)) axis->lower = near_wrap_point(generator);
        axis->lower = MIN(axis->lower, INT64_MAX - axis->count * axis->step);
    }
}

// All but its functions.
static struct kernel random_outline(Generator *generator, unsigned number, bool is_launch) {
    struct kernel kernel = {.number = number, .is_launch = is_launch};
    for (int k = 0; k < 3; k++) kernel.axes[k] = (struct axis){.count = 1, .step = 1, .blocks = 1};
    kernel.has_barriers = is_launch && chance(generator, 20);
    if (is_launch) choose_block(generator, &kernel);
    else choose_ranges(generator, &kernel);
    for (int k = 0; k < OUTPUTS; k++) {
        kernel.output_types[k] = k ? integer_type(generator) : chance(generator, 10) ? U64 : U32;
        kernel.output_strides[k] = k || chance(generator, 15) ? ONE_OF(generator, 1, 1, 1, -1, 2, 3, -2) : 1;
    }
    kernel.fills_gaps = chance(generator, 70);
    kernel.shared_type = integer_type(generator);
    kernel.shared_form = below(generator, SHARED_FORMS);
    if (chance(generator, 15)) kernel.reduction = ONE_OF(generator, ADD, ADD, XOR, OR, MINIMUM, MAXIMUM);
    kernel.total_type = kernel.reduction == ADD ? ONE_OF(generator, U32, U64) : integer_type(generator);
    kernel.calls_warp = is_launch && chance(generator, 85);
    return kernel;
}

// A guess at the work of compiling it.
static int cost(const Node *node) {
    if (!node) return 0;
    enum kind kind = node->kind;
    int sum = kind <= CAST || kind == BLOCK || kind == ASSIGN ? 0 : 1;
    if (kind == DIVIDE || kind == REMAINDER || kind == ROUNDED || (kind >= READ_TABLE && kind <= READ_OUTPUT) ||
        (kind >= SHUFFLE && kind <= SHUFFLE_XOR) || (kind >= WRITE_FIELD && kind <= ATOMIC_ADD))
        sum = 5;
    if (kind == CALL) sum += cost(node->callee->body);
    for (unsigned k = 0; node->statements && k < node->statements->len; k++) sum += cost(node->statements->pdata[k]);
    for (int k = 0; k < 3; k++) sum += cost(node->operands[k]);
    return sum;
}

static bool meets(const Node *node) {
    if (!node) return false;
    if (node->kind == BARRIER || (node->kind == CALL && meets(node->callee->body))) return true;
    for (unsigned k = 0; node->statements && k < node->statements->len; k++)
        if (meets(node->statements->pdata[k])) return true;
    return meets(node->operands[0]) || meets(node->operands[1]) || meets(node->operands[2]);
}

static struct kernel *random_kernel(Generator *generator, const struct kernel *outline, int helpers) {
    struct kernel *kernel = generator->kernel = program_allocate(generator->program, sizeof *kernel);
    int percent = !outline->is_launch || block_threads(outline) <= 16 ? 110 : outline->axes[0].is_hidden ? 60 : 85;
    if (outline->has_barriers && helpers) percent += 35;
    do {
        *kernel = *outline;
        kernel->helpers = program_list(generator->program);
        for (int k = 0; k < helpers; k++) g_ptr_array_add(kernel->helpers, random_function(generator, false));
        random_function(generator, true);
    } while (cost(kernel->function->body) > generator->scale->most_cost * percent / 100 ||
             (kernel->has_barriers && !meets(kernel->function->body)));
    return kernel;
}

static int liveliness(const Node *node) {
    if (!node) return 0;
    int score = node->kind >= BLOCK ? 0 : node->is_reached ? 1 : -DEAD_CODE_PENALTY;
    if (node->kind == CALL && node->is_reached && meets(node)) score += MEETING_HELPER_BONUS;
    if (node->kind == CALL) score += liveliness(node->callee->body) / 2;
    if (node->is_divergent) score += node->kind >= BALLOT ? DIVERGENT_WARP_CALL_BONUS : 1;
    for (unsigned k = 0; node->statements && k < node->statements->len; k++)
        score += liveliness(node->statements->pdata[k]);
    for (int k = 0; k < 3; k++) score += liveliness(node->operands[k]);
    return score;
}

// Much random code never runs or never parts lanes, and running the model costs far less than compiling.
static struct kernel *lively_kernel(Generator *generator, unsigned number) {
    struct kernel *best = NULL;
    bool is_launch = !generator->program->other_warp_size || chance(generator, 70);
    struct kernel outline = random_outline(generator, number, is_launch);
    generator->scale = random_scale(generator, outline.has_barriers);
    int helpers = (int)ONE_OF(generator, 0, 0, 1, 1, 2);
    for (int k = 0; k < CANDIDATES; k++) {
        struct kernel *kernel = random_kernel(generator, &outline, helpers);
        run_model(generator->program, kernel, generator->program->warp_size);
        if (!best || liveliness(kernel->function->body) > liveliness(best->function->body)) best = kernel;
    }
    return best;
}

struct program *generate_program(unsigned seed) {
    static const unsigned warp_sizes[] = {1, 8, 64, 1, 4, 64, 2, 16, 64};
    bool is_pinned = seed % 13 == 0;
    unsigned size = warp_sizes[(is_pinned ? seed / 13 : seed) % G_N_ELEMENTS(warp_sizes)];
    struct program *program = g_new0(struct program, 1);
    *program = (struct program){.seed = seed,
                                .warp_size = is_pinned ? size : 32,
                                .other_warp_size = is_pinned ? 0 : size,
                                .memory = g_ptr_array_new_with_free_func(g_free),
                                .lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    program->kernels = program_list(program);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Generator generator = {.random = random, .program = program};
    for (unsigned k = 0; k < (is_pinned ? PINNED_KERNELS : KERNELS); k++)
        g_ptr_array_add(program->kernels, lively_kernel(&generator, k));
    return program;
}
