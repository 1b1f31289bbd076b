#include "sources.h"

#define append(...) g_string_append_printf(text, __VA_ARGS__)

static void include_copies(GString *text, int kernels, const char *header) {
    for (int copy = 1; copy <= kernels / 10; copy++)
        append("#undef COPY\n#define COPY %d\n#include \"%s\"\n", copy, header);
}

void write_heddle_kernels(GString *text, int size) { include_copies(text, size, "heddle_kernels.h"); }
void write_cuda_kernels(GString *text, int size) { include_copies(text, size, "cuda_kernels.cuh"); }

void write_plain_functions(GString *text, int size) {
    append("#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include \"formulas.h\"\n");
    for (int k = 0; k < size; k++)
        append("static int f%d(const int *index, int n) {\n"
               "    int count = 0;\n"
               "    for (int at = 1; at < n; at += index[at] %% %d + 1) {\n"
               "        if (abs(index[at] - index[at - 1]) > %d) count++;\n"
               "        else if (!memcmp(index, index + at, sizeof *index)) break;\n"
               "        if (index[at] < 0) printf(\"%%d is negative\\n\", at);\n"
               "    }\n"
               "    return count;\n"
               "}\n\n",
               k, k + 2, 10 * k);
    append("void run(struct data d) {\n");
    for (int k = 0; k < size; k++) append("    d.out[%d] = (float)f%d(d.index, d.n);\n", k, k);
    append("}\n");
}

// A product with 0.5 is exact, so fusing it changes nothing.
void write_straight_lines(GString *text, int size) {
    append("#include <heddle.h>\n#include \"formulas.h\"\n"
           "void run(struct data d) {\n"
           "    hd_for(i, d.n - 1000) {\n"
           "        float x = d.a[i], y = d.b[i];\n"
           "        unsigned bits = d.index[i];\n");
    for (int line = 0; line < size; line += 4)
        append("        x = x * 0.5f + d.a[i + %d];\n"
               "        bits = (bits ^ bits >> %d) * %du;\n"
               "        y = y * 0.5f + x + (float)(bits & 255);\n"
               "        x = x - y * 0.25f + %d;\n",
               line / 4 % 1000, line % 13 + 3, 2 * line + 1, line);
    append("        d.out[i] = x + y + (float)(bits >> 8);\n    }\n}\n");
}

// Clang keeps external functions in their order, which is the hard one for inlining. The serial copy must not clash.
static void write_calls(GString *text, int size, gboolean calls_twice) {
    append("#include <heddle.h>\n#include \"formulas.h\"\n"
           "#ifdef HEDDLE_SERIAL\n#define LINKAGE static\n#else\n#define LINKAGE\n#endif\n"
           "LINKAGE unsigned f1(unsigned x) { return x * x + 1; }\n");
    for (int k = 2; k <= size; k++) {
        append("LINKAGE unsigned f%d(unsigned x) { return f%d(x * 3 + %d) ^ ", k, k - 1, k);
        if (calls_twice) append("f%d(x >> 1); }\n", k - 1);
        else append("x; }\n");
    }
    append("void run(struct data d) { hd_for(i, d.n) d.out[i] = (float)(f%d(d.index[i]) >> 8); }\n", size);
}

void write_chain(GString *text, int size) { write_calls(text, size, FALSE); }
void write_tree(GString *text, int size) { write_calls(text, size, TRUE); }

void write_callers(GString *text, int size) {
    append("#include <heddle.h>\n#include \"formulas.h\"\nvoid run(struct data d) {\n");
    for (int k = 0; k < size; k++)
        append("    int step%d(int);\n    hd_for(i, d.n) d.out[i] += (float)step%d(d.index[i]);\n", k, k);
    append("}\n");
}

void write_steps(GString *text, int size) {
    for (int k = 0; k < STEPS; k++) append("int step%d(int x) { return x * %d %% 1000; }\n", k, k ? k : size);
}
