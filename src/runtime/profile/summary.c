#include "summary.h"

#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "../ranks.h"
#include "named_regions.h"
#include "peaks.h"
#include "spans.h"

struct figure {
    char text[32];
};

static int64_t start_time;

void start_summary(void) { start_time = profile_clock(); }

static struct figure in_units(double value, double step, const char *const units[4]) {
    struct figure figure;
    int unit = 0;
    for (; unit < 3 && value >= step; unit++) value /= step;
    (void)snprintf(figure.text, sizeof figure.text, "%.*f %s", unit ? 2 : 0, value, units[unit]);
    return figure;
}

static struct figure time_of(double time) { return in_units(time, 1000, (const char *[]){"ns", "us", "ms", "s"}); }
static struct figure size_of(double size) { return in_units(size, 1024, (const char *[]){"B", "KiB", "MiB", "GiB"}); }

static struct figure name_of(const hd_device *device) {
    struct figure figure = {""};
    if (device)
        (void)snprintf(figure.text, sizeof figure.text, "%s:%d", device->properties.backend, device->properties.index);
    return figure;
}

// A control character in a name must not reach the terminal.
static void print_name(FILE *out, const char *name) {
    for (; *name; name++) (void)fputc((unsigned char)*name < ' ' || *name == 0x7f ? '?' : *name, out);
}

static int64_t time_in(const struct entry *entry) {
    return entry->key.kind == ENTRY_WAIT ? entry->host_time : entry->device_time;
}

static int longest_first(const void *a, const void *b) {
    int64_t first = time_in(*(const struct entry *const *)a), second = time_in(*(const struct entry *const *)b);
    return (first < second) - (first > second);
}

static void print_row(FILE *out, const struct entry *entry, double total) {
    double time = (double)time_in(entry);
    (void)fprintf(out, "%11s %6.1f%% %10" PRIu64 " %11s ", time_of(time).text, total > 0 ? 100 * time / total : 0,
                  entry->calls, time_of(time / (double)entry->calls).text);
    if (entry->key.kind == ENTRY_COPY)
        (void)fprintf(out, "%12s %8.2f ", size_of((double)entry->bytes).text,
                      time > 0 ? (double)entry->bytes / time : 0);
    (void)fprintf(out, " %-8s ", name_of(entry->key.device).text);
    print_name(out, entry->label);
    (void)fputc('\n', out);
}

static void print_table(FILE *out, enum entry_kind kind, const char *title) {
    size_t room = 0, count = 0;
    double total = 0;
    for (const struct entry *entry = first_entry(kind); entry; entry = entry->next) room++;
    const struct entry **rows = room ? malloc(room * sizeof *rows) : NULL;
    for (const struct entry *entry = first_entry(kind); entry && rows && count < room; entry = entry->next)
        if (entry->calls) {
            rows[count++] = entry;
            total += (double)time_in(entry);
        }
    if (!count) (void)fprintf(out, "\n%s: none\n", title);
    else {
        qsort(rows, count, sizeof *rows, longest_first);
        (void)fprintf(out, "\n%s: %s\n%11s   share      calls        each %s device   name\n", title,
                      time_of(total).text, kind == ENTRY_WAIT ? "host time" : "device time",
                      kind == ENTRY_COPY ? "       bytes     GB/s " : "");
    }
    for (size_t k = 0; k < count; k++) print_row(out, rows[k], total);
    free(rows);
}

static void print_peaks(FILE *out) {
    (void)fprintf(out, "\npeak memory:%s\n", first_holding() ? "" : " none");
    for (const struct holding *holding = first_holding(); holding; holding = holding->next)
        (void)fprintf(out, "%11s of %s memory on %s; %" PRIu64 " allocation%s in all\n",
                      size_of((double)holding->peak_bytes).text, space_names[holding->space],
                      name_of(holding->device).text, holding->allocations, holding->allocations == 1 ? "" : "s");
}

static void print_path(FILE *out, const struct entry *region) {
    if (region->key.outer) {
        print_path(out, region->key.outer);
        (void)fputs(" > ", out);
    }
    print_name(out, region->label);
}

static void print_regions(FILE *out) {
    if (first_entry(ENTRY_REGION)) (void)fputs("\nregions:\n  host time device time      calls  name\n", out);
    for (const struct entry *region = first_entry(ENTRY_REGION); region; region = region->next) {
        if (!region->calls && !region->device_time) continue;
        (void)fprintf(out, "%11s %11s %10" PRIu64 "  ", time_of((double)region->host_time).text,
                      time_of((double)region->device_time).text, region->calls);
        print_path(out, region);
        (void)fputc('\n', out);
    }
}

static void print_all(FILE *out, bool is_child) {
    struct rank rank = read_rank();
    (void)fputs("heddle: profile of ", out);
    print_name(out, program_invocation_short_name);
    if (rank.count > 1) (void)fprintf(out, ", rank %d of %d", rank.number, rank.count);
    if (is_child) (void)fprintf(out, ", child %d", (int)getpid());
    (void)fprintf(out, ", over %s\n", time_of((double)(profile_clock() - start_time)).text);
    print_table(out, ENTRY_KERNEL, "kernels");
    print_table(out, ENTRY_COPY, "copies");
    print_table(out, ENTRY_WAIT, "waits");
    print_peaks(out);
    print_regions(out);
    if (untimed_work())
        (void)fprintf(out, "\nlaunches and copies that failed or did not finish, and so have no time: %" PRIu64 "\n",
                      untimed_work());
    if (stray_region_ends())
        (void)fprintf(out, "\ncalls of hd_region_end that had no region to close: %" PRIu64 "\n", stray_region_ends());
}

// In one write, so that the tables of several ranks do not mix.
void print_summary(bool is_child) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out) return;
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL), users = uselocale(plain);
    print_all(out, is_child);
    uselocale(users);
    freelocale(plain);
    if (fclose(out) == 0) (void)fwrite(text, 1, length, stderr);
    free(text);
}
