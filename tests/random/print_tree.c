// Prints expressions and statements, with a guard only where the model asked for one. So an operation that would be
// undefined only in lanes that are turned off reaches the compiler bare.
#include "print.h"

const char *const type_names[] = {"i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64"};
const char *const field_names[] = {"a", "b", "c"};

// clang-format off
static const char *const spellings[] = {
    [BOTH] = "&&", [EITHER] = "||", [ADD] = "+", [SUBTRACT] = "-", [MULTIPLY] = "*", [DIVIDE] = "/", [REMAINDER] = "%",
    [AND] = "&", [OR] = "|", [XOR] = "^", [SHIFT_LEFT] = "<<", [SHIFT_RIGHT] = ">>", [MINIMUM] = "minimum",
    [MAXIMUM] = "maximum", [LESS] = "<", [LESS_OR_EQUAL] = "<=", [GREATER] = ">", [GREATER_OR_EQUAL] = ">=",
    [EQUAL] = "==", [UNEQUAL] = "!=", [BALLOT] = "hd_ballot", [ANY] = "hd_warp_any", [ALL] = "hd_warp_all",
    [SHUFFLE] = "hd_shfl", [SHUFFLE_UP] = "hd_shfl_up", [SHUFFLE_DOWN] = "hd_shfl_down", [SHUFFLE_XOR] = "hd_shfl_xor",
};
// clang-format on

static void print_constant(Printer *printer, const Node *node) {
    if (node->type != I32 || node->is_hidden) print(printer, "(%t)", node->type);
    if (node->is_hidden) print(printer, "(%l ^ zero)", node->value);
    else print(printer, node->type == I32 && (int64_t)node->value == INT32_MIN ? "(i32)%l" : "%l", node->value);
}

static void print_element(Printer *printer, const char *array, const Node *access, int64_t length) {
    if (access->needs_guard) print(printer, "%s[(u64)%e %s %l]", array, access->operands[0], "%", length);
    else print(printer, "%s[%e]", array, access->operands[0]);
}

static void print_private(Printer *printer, const Node *access) {
    print_element(printer, "own", access, printer->function->private_length);
    if (printer->function->is_private_padded) print(printer, ".value");
}

static void print_output(Printer *printer, const Node *access) {
    print(printer, "output%l[id * %d]", access->value, printer->kernel->output_strides[access->value]);
}

static void print_source_lane(Printer *printer, const Node *shuffle) {
    static const char *const directions[] = {"AT", "UP", "DOWN", "ACROSS"};
    print(printer, "source_lane(%s, %e, %l)", directions[shuffle->kind - SHUFFLE], shuffle->operands[1],
          shuffle->value);
}

static void print_shuffle_end(Printer *printer, const Node *shuffle) {
    print(printer, shuffle->value ? ", %e, %l)" : ", %e)", shuffle->operands[1], shuffle->value);
}

static void print_shuffle(Printer *printer, const Node *node) {
    if (node->uses_memory) {
        print(printer, "(%t)shuffle_in_memory(%e, ", node->type, node->operands[0]);
        print_source_lane(printer, node);
        print(printer, ")");
        return;
    }
    if (node->needs_guard) {
        print(printer, "(%t)(-is_present(", node->type);
        print_source_lane(printer, node);
        print(printer, ") & ");
    }
    print(printer, "%s((%t)%e", spellings[node->kind], node->type, node->operands[0]);
    print_shuffle_end(printer, node);
    if (node->needs_guard) print(printer, ")");
}

static void print_binary(Printer *printer, const Node *node) {
    const Node *a = node->operands[0], *b = node->operands[1];
    const char *spelling = spellings[node->kind];
    enum type type = node->type, unsigned_type = type | 1;
    if (node->kind == MINIMUM || node->kind == MAXIMUM) print(printer, "%s_%t(%e, %e)", spelling, type, a, b);
    else if (node->kind == SHIFT_LEFT || node->kind == SHIFT_RIGHT) {
        print(printer, "(%t)((%t)%e %s ", type, node->kind == SHIFT_LEFT ? unsigned_type : type, a, spelling);
        print(printer, node->needs_guard ? "(%e & %d))" : "%e)", b, (int)type_bits(type) - 1);
    } else if (!node->needs_guard) print(printer, "(%e %s %e)", a, spelling, b);
    else if (node->kind == DIVIDE) print(printer, "divide_%t(%e, %e)", type, a, b);
    else if (node->kind == REMAINDER) print(printer, "remainder_%t(%e, %e)", type, a, b);
    else print(printer, "(%t)((%t)%e %s %e)", type, unsigned_type, a, spelling, b);
}

static void print_expression(Printer *printer, const Node *node) {
    const Node *a = node->operands[0], *b = node->operands[1], *c = node->operands[2];
    switch (node->kind) {
    case CONSTANT: print_constant(printer, node); break;
    case VARIABLE: print(printer, "%s", node->variable->name); break;
    case CAST: print(printer, "(%t)%e", node->type, a); break;
    case CHOICE: print(printer, "(%e ? %e : %e)", a, b, c); break;
    case FOLD: print(printer, "fold(%e)", a); break;
    case ROUNDED: print(printer, "rounded_%t(%l, %e, %e)", node->type, node->value, a, b); break;
    case CALL:
        print(printer, "helper%d(%e, %e, %e%s)", node->callee->number, a, b, c,
              node->callee->has_barriers ? ", shared, thread" : "");
        break;
    case READ_TABLE: print(printer, "table_%t[%e%s]", node->type, a, node->needs_guard ? " % TABLE_PERIOD" : ""); break;
    case READ_PRIVATE: print_private(printer, node); break;
    case READ_SHARED: print_element(printer, "shared", node, block_threads(printer->kernel)); break;
    case READ_OUTPUT: print_output(printer, node); break;
    case ACTIVE_MASK: print(printer, "(u64)hd_active_mask()"); break;
    case BALLOT:
    case ANY:
    case ALL: print(printer, "(%t)%s(%e)", node->type, spellings[node->kind], a); break;
    case SHUFFLE:
    case SHUFFLE_UP:
    case SHUFFLE_DOWN:
    case SHUFFLE_XOR: print_shuffle(printer, node); break;
    default: print_binary(printer, node);
    }
}

static void print_long(GString *text, int64_t value) {
    if (value == INT64_MIN) g_string_append(text, "INT64_MIN");
    else g_string_append_printf(text, "%" G_GINT64_FORMAT, value);
}

void print(Printer *printer, const char *format, ...) {
    GString *text = printer->text;
    va_list arguments;
    va_start(arguments, format);
    for (; *format; format++) {
        if (*format == '\n') g_string_append_printf(text, "\n%*s", 4 * printer->depth, "");
        else if (*format != '%') g_string_append_c(text, *format);
        else if (*++format == 's') g_string_append(text, va_arg(arguments, const char *));
        else if (*format == 'd') g_string_append_printf(text, "%d", va_arg(arguments, int));
        else if (*format == 'l') print_long(text, va_arg(arguments, int64_t));
        else if (*format == 't') g_string_append(text, type_names[va_arg(arguments, int)]);
        else print_expression(printer, va_arg(arguments, const Node *));
    }
    va_end(arguments);
}

static void print_braced(Printer *printer, const Node *body) {
    print(printer, " {");
    printer->depth++;
    print_statement(printer, body);
    printer->depth--;
    print(printer, "\n}");
}

static void print_reduction(Printer *printer, const Node *value) {
    enum kind kind = printer->kernel->reduction;
    if (kind != MINIMUM && kind != MAXIMUM) print(printer, "total %s= %e;", spellings[kind], value);
    else
        print(printer, "{ %t part = %e; if (part %s total) total = part; }", value->type, value,
              kind == MINIMUM ? "<" : ">");
}

static void print_struct_copy(Printer *printer, const Node *node) {
    const char *to = node->value ? "right" : "left", *from = node->value ? "left" : "right";
    const Node *a = node->operands[0];
    if (!a) print(printer, "%s = %s;", to, from);
    else if (node->kind == COPY_STRUCT)
        print(printer, "%s = choose%d(%e, %s, %s);", to, printer->function->number, a, from, to);
    else {
        print(printer, "{ __auto_type other = %s(%s", spellings[a->kind], from);
        print_shuffle_end(printer, a);
        print(printer, "; ");
        if (a->needs_guard) {
            print(printer, "if (is_present(");
            print_source_lane(printer, a);
            print(printer, ")) ");
        }
        print(printer, "%s = other; }", to);
    }
}

static void print_control(Printer *printer, const Node *node) {
    const Node *a = node->operands[0], *c = node->operands[2];
    if (node->kind == FOR) print(printer, "for (; %e; %s = %e)", a, c->variable->name, c->operands[0]);
    else if (node->kind == DO) print(printer, "do");
    else print(printer, "%s (%e)", node->kind == IF ? "if" : node->kind == WHILE ? "while" : "switch", a);
    print_braced(printer, node->operands[1]);
    if (node->kind == DO) print(printer, " while (%e);", a);
    if (node->kind == IF && c) {
        print(printer, " else");
        print_braced(printer, c);
    }
}

void print_statement(Printer *printer, const Node *node) {
    const Node *a = node->operands[0], *b = node->operands[1];
    if (node->kind != BLOCK) print(printer, "\n");
    switch (node->kind) {
    case BLOCK:
        for (unsigned k = 0; k < node->statements->len; k++) print_statement(printer, node->statements->pdata[k]);
        break;
    case ASSIGN: print(printer, "%s = %e;", node->variable->name, a); break;
    case COPY_STRUCT:
    case SHUFFLE_STRUCT: print_struct_copy(printer, node); break;
    case WRITE_FIELD: print(printer, "(%e ? &left : &right)->%s = %e;", a, field_names[node->value], b); break;
    case WRITE_PRIVATE:
        print_private(printer, node);
        print(printer, " = %e;", b);
        break;
    case WRITE_SHARED: print(printer, "shared[thread] = %e;", a); break;
    case WRITE_OUTPUT:
        print_output(printer, node);
        print(printer, " = %e", a);
        for (int64_t member = written_members(printer->kernel, node->value) - 1; member; member--) {
            print(printer, ", (&");
            print_output(printer, node);
            print(printer, ")[%l] = (u64)%l * ", member, member + 1);
            print_output(printer, node);
        }
        print(printer, ";");
        break;
    case REDUCE: print_reduction(printer, a); break;
    case ATOMIC_ADD:
        print_element(printer, "hd_atomic_add(&counters", node, COUNTERS);
        print(printer, ", %e);", b);
        break;
    case BARRIER: print(printer, "hd_barrier();"); break;
    case CASE: print(printer, "case %l:;", node->value); break;
    case DEFAULT: print(printer, "default:;"); break;
    case BREAK: print(printer, "break;"); break;
    case CONTINUE: print(printer, "continue;"); break;
    case RETURN: print(printer, "return %e;", a); break;
    case FINISH: print(printer, node->value ? "goto finish;" : "continue;"); break;
    case GOTO: print(printer, "goto label%l;", node->value); break;
    case LABEL: print(printer, "label%l:;", node->value); break;
    default: print_control(printer, node);
    }
}
