// /proc/self/cgroup names the process's group in each hierarchy, and /proc/self/mountinfo says where that is mounted.
// A container often mounts only its own part of a hierarchy, whose name then has to be taken off the group's.
#include "cgroup.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *open_in(const char *directory, const char *name) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", directory, name) < (int)sizeof path ? fopen(path, "re") : NULL;
}

// The number at `position` (0 or 1) in a file. No file, "max" and -1 all mean no limit, and give INFINITY.
static double read_number(const char *directory, const char *name, int position) {
    FILE *file = open_in(directory, name);
    if (!file) return INFINITY;
    char text[64], *next = fgets(text, sizeof text, file);
    (void)fclose(file);
    long long number = 0;
    for (int k = 0; next && k <= position; k++) number = strtoll(next, &next, 10);
    return number > 0 ? (double)number : INFINITY;
}

// A quota without a period gives 0, and neither NaN.
static void tighten(double *limit, double value) {
    if (value > 0 && value < *limit) *limit = value;
}

// Each file exists only in the version and hierarchy that it belongs to.
static void read_group(const char *group, struct cgroup_limits *limits) {
    tighten(&limits->memory_bytes, read_number(group, "memory.max", 0));
    tighten(&limits->memory_bytes, read_number(group, "memory.limit_in_bytes", 0));
    double quota = read_number(group, "cpu.max", 0);
    if (quota < INFINITY) tighten(&limits->cpus, quota / read_number(group, "cpu.max", 1));
    quota = read_number(group, "cpu.cfs_quota_us", 0);
    if (quota < INFINITY) tighten(&limits->cpus, quota / read_number(group, "cpu.cfs_period_us", 0));
}

static bool lists(const char *list, const char *name) {
    for (size_t length; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        if (length == strlen(name) && strncmp(list, name, length) == 0) return true;
    }
    return false;
}

// The process's group in the version 1 hierarchy of `controller`, or if that is NULL in version 2.
static bool find_group(const char *root, const char *controller, char group[PATH_MAX]) {
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file) return false;
    char *line = NULL;
    size_t capacity = 0;
    bool found = false;
    while (!found && getline(&line, &capacity, file) > 0) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":"), *path = strsep(&rest, "\n");
        found = path && (controller ? lists(controllers, controller) : !*controllers) &&
                snprintf(group, PATH_MAX, "%s", path) < PATH_MAX;
    }
    free(line);
    (void)fclose(file);
    return found;
}

// mountinfo writes a space as \040.
static void unescape(char *text) {
    char *to = text;
    for (const char *from = text; *from; from++) {
        if (*from == '\\' && strspn(from + 1, "01234567") >= 3) {
            *to++ = (char)((from[1] - '0') * 64 + (from[2] - '0') * 8 + (from[3] - '0'));
            from += 3;
        } else *to++ = *from;
    }
    *to = 0;
}

// Reads the process's group and those above it, as far as this mount shows them.
static void read_hierarchy(const char *root, const char *controller, const char *mounted_group, const char *mount_point,
                           struct cgroup_limits *limits) {
    char group[PATH_MAX], directory[PATH_MAX];
    if (!find_group(root, controller, group)) return;
    size_t hidden = strcmp(mounted_group, "/") == 0 ? 0 : strlen(mounted_group);
    if (strncmp(group, mounted_group, hidden) != 0 || (group[hidden] && group[hidden] != '/')) return;
    // A group outside the process's cgroup namespace cannot be seen.
    if (strncmp(group + hidden, "/../", 4) == 0) return;
    if (snprintf(directory, sizeof directory, "%s%s%s", root, mount_point, group + hidden) >= PATH_MAX) return;

    char *below_mount = directory + strlen(root) + strlen(mount_point);
    for (;;) {
        read_group(directory, limits);
        char *slash = strrchr(below_mount, '/');
        if (!slash) return;
        *slash = 0;
    }
}

// A line reads: ID PARENT DEVICE ROOT MOUNT_POINT OPTIONS [TAGS...] - TYPE SOURCE SUPER_OPTIONS
static void read_mount(const char *root, char *line, struct cgroup_limits *limits) {
    char *tail = strstr(line, " - cgroup");
    if (!tail) return;
    *tail = 0;
    tail += strlen(" - ");
    const char *type = strsep(&tail, " ");
    strsep(&tail, " ");
    const char *options = strsep(&tail, " \n");
    for (int k = 0; k < 3; k++) strsep(&line, " ");
    char *mounted_group = strsep(&line, " "), *mount_point = strsep(&line, " ");
    if (!mount_point || !options) return;
    unescape(mounted_group);
    unescape(mount_point);

    if (strcmp(type, "cgroup2") == 0) read_hierarchy(root, NULL, mounted_group, mount_point, limits);
    else if (lists(options, "cpu")) read_hierarchy(root, "cpu", mounted_group, mount_point, limits);
    else if (lists(options, "memory")) read_hierarchy(root, "memory", mounted_group, mount_point, limits);
}

struct cgroup_limits read_cgroup_limits(const char *root) {
    struct cgroup_limits limits = {INFINITY, INFINITY};
    FILE *file = open_in(root, "proc/self/mountinfo");
    if (!file) return limits;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 0) read_mount(root, line, &limits);
    free(line);
    (void)fclose(file);
    return limits;
}
