// The limits that control groups, version 1 or 2, put on this process.
#pragma once

// Each is the tightest of the process's group and of those above it, or INFINITY.
struct cgroup_limits {
    double cpus;
    double memory_bytes;
};

// Reads /proc and the mounted groups under the directory `root`, which is "" except in tests.
struct cgroup_limits read_cgroup_limits(const char *root);
