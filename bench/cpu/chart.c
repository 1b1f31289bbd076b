// A chart of Heddle's speed over each peer's: a line for each row, a panel for each size, and a mark for each peer.
#include "summary.h"

#include <math.h>

enum { LABELS = 138, PANEL = 290, RATIO = 62, GAP = 14, TOP = 104, LINE = 17, HEADING = 24, BOTTOM = 30 };
enum { WIDTH = LABELS + SIZE_COUNT * (PANEL + RATIO + GAP) };
// The axis runs over these powers of two. A mark beyond them sits at the edge.
enum { LEAST_POWER = -3, GREATEST_POWER = 6 };

#define LOSS "#b3261e"

// The colours are Okabe and Ito's, and the shapes differ too.
static const struct series {
    const char *name;
    unsigned sides;
    const char *colour, *shape;
} all_series[] = {
    {"gcc or clang OpenMP", OPENMP, "#e69f00", "m-4 -4h8v8h-8z"},
    {"ISPC", ANY_ISPC, "#009e73", "m0 -5l5 9h-10z"},
    {"Intel OpenCL, best lanes", ANY_INTEL, "#0072b2", "m-4.3 0a4.3 4.3 0 1 0 8.6 0a4.3 4.3 0 1 0 -8.6 0"},
    {"PoCL", ONLY(POCL), "#cc79a7", "m0 -5l5 5l-5 5l-5 -5z"},
    {"STL, Thrust or Highway", LIBRARIES, "#555555", "m0 5l5 -9h-10z"},
};

static const struct group {
    const char *title;
    unsigned traits;
} groups[] = {
    {"hd_for", LOOP}, {"hd_launch", BLOCKS | SHUFFLES}, {"latency", EMPTY | SHORT}, {"algorithms", ALGORITHM}};

static int panel_left(enum size size) { return LABELS + (int)size * (PANEL + RATIO + GAP); }

static double position(enum size size, double speed) {
    double power = CLAMP(log2(speed), LEAST_POWER, GREATEST_POWER);
    return panel_left(size) + PANEL * (power - LEAST_POWER) / (GREATEST_POWER - LEAST_POWER);
}

static void draw_text(GString *svg, double x, int y, const char *attributes, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1), *escaped = g_markup_escape_text(valid, -1);
    g_string_append_printf(svg, "<text x='%.1f' y='%d' %s>%s</text>\n", x, y, attributes, escaped);
}

static void draw_mark(GString *svg, const struct series *series, double x, int y) {
    g_string_append_printf(svg, "<path d='M%.1f %d%s' fill='%s' stroke='white' stroke-width='.6'/>\n", x, y,
                           series->shape, series->colour);
}

static void draw_cell(GString *svg, const struct cell *cell, int y) {
    int left = panel_left(cell->size);
    g_string_append_printf(svg, "<path d='M%d %dh%d' stroke='#e4e4e4'/>\n", left, y, PANEL);
    for (const struct series *series = all_series; series < all_series + G_N_ELEMENTS(all_series); series++) {
        double speed = ratio(cell, series->sides);
        if (!isnan(speed)) draw_mark(svg, series, position(cell->size, speed), y);
    }
    double speed = ratio(cell, PEERS);
    enum state state = cell->outcomes[HEDDLE].state;
    g_autofree char *text = state == RIGHT ? g_strdup_printf("%.2f×", speed) : g_strdup(state_names[state]);
    if (state != RIGHT || !isnan(speed))
        draw_text(svg, left + PANEL + RATIO - 12, y + 4,
                  speed >= 0.995 ? "text-anchor='end'" : "text-anchor='end' fill='" LOSS "'", text);
}

// Gives the height that it has reached.
static int draw_rows(GString *svg, const struct sheet *sheet) {
    int y = TOP;
    for (const struct group *group = groups; group < groups + G_N_ELEMENTS(groups); group++) {
        const struct row *row = NULL;
        array_foreach(const struct cell, cell, sheet->cells) {
            if (!(cell->row->traits & group->traits)) continue;
            if (!row) draw_text(svg, 10, (y += HEADING - 4) + 2, "font-weight='bold'", group->title);
            if (cell->row != row) draw_text(svg, 18, (y += LINE) + 4, "", cell->row->name);
            row = cell->row;
            draw_cell(svg, cell, y);
        }
    }
    return y + LINE;
}

static void draw_panel(GString *svg, enum size size, int bottom) {
    static const char *const titles[SIZE_COUNT] = {"In the cache", "Ten times that size or more"};
    double left = panel_left(size), level = position(size, 1);
    g_string_append_printf(svg, "<rect x='%.1f' y='%d' width='%.1f' height='%d' fill='#fdf0ee'/>\n", left, TOP,
                           level - left, bottom - TOP);
    draw_text(svg, left, TOP - 10, "font-weight='bold'", titles[size]);
    draw_text(svg, level - 5, TOP + 14, "text-anchor='end' font-size='11' fill='" LOSS "'", "Heddle slower");
    draw_text(svg, level + 5, TOP + 14, "font-size='11'", "Heddle faster");
    draw_text(svg, left + PANEL + RATIO - 12, TOP, "text-anchor='end' font-size='11'", "over");
    draw_text(svg, left + PANEL + RATIO - 12, TOP + 14, "text-anchor='end' font-size='11'", "fastest");
    for (int power = LEAST_POWER; power <= GREATEST_POWER; power++) {
        double x = position(size, exp2(power));
        g_string_append_printf(svg, "<path d='M%.1f %dV%d' stroke='%s'/>\n", x, power ? TOP + 20 : TOP, bottom,
                               power ? "#e4e4e4" : "#222");
        const char *before = power == LEAST_POWER ? "≤" : power == GREATEST_POWER ? "≥" : "";
        g_autofree char *label = g_strdup_printf("%s%s%d", before, power < 0 ? "1/" : "", 1 << abs(power));
        draw_text(svg, x, bottom + 15, "text-anchor='middle' font-size='11'", label);
    }
}

static void draw_top(GString *svg, const struct sheet *sheet) {
    g_autofree char *setting = describe_setting(sheet->setting);
    g_autofree char *subtitle =
        g_strdup_printf("%s; %s. Intel and PoCL run the same kernels; OpenMP and ISPC run code written for a CPU.",
                        sheet->descriptions[HEDDLE], setting);
    draw_text(svg, 10, 24, "font-size='16' font-weight='bold'", "Heddle's speed over each peer's");
    draw_text(svg, 10, 43, "fill='#555'", subtitle);
    double x = 16;
    for (const struct series *series = all_series; series < all_series + G_N_ELEMENTS(all_series); series++) {
        draw_mark(svg, series, x, 63);
        draw_text(svg, x + 10, 67, "", series->name);
        x += 42 + 6.6 * (double)strlen(series->name);
    }
}

char *make_chart(const struct sheet *sheet) {
    g_autoptr(GString) marks = g_string_new("");
    int bottom = draw_rows(marks, sheet);
    GString *svg = g_string_new("");
    g_string_append_printf(svg,
                           "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
                           "font-family='sans-serif' font-size='12' fill='#222'>\n"
                           "<rect width='100%%' height='100%%' fill='white'/>\n",
                           WIDTH, bottom + BOTTOM, WIDTH, bottom + BOTTOM);
    draw_top(svg, sheet);
    for (enum size size = SMALL; size < SIZE_COUNT; size++) draw_panel(svg, size, bottom);
    g_string_append_printf(svg, "%s</svg>\n", marks->str);
    return g_string_free(svg, false);
}
