// Quotas, read from a made-up /proc and /sys.
#include <ftw.h>
#include <math.h>
#include <sys/stat.h>

#include "../../src/runtime/backends/cpu/cgroup.h"
#include "../../src/runtime/backends/cpu/cores.h"
#include "harness.h"

static char root[] = "cgroup-root-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_root(void) { nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }

static void put(const char *name, const char *text) {
    if (strstr(root, "XXXXXX")) assert_true(mkdtemp(root) && atexit(remove_root) == 0);
    char path[256];
    (void)snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    if (!file) return;
    (void)fputs(text, file);
    (void)fclose(file);
}

static double cpus(void) { return read_cgroup_limits(root).cpus; }

TEST(cgroup_version_2_gives_the_tightest_of_nested_limits) {
    assert_true(isinf(cpus()));
    put("proc/self/mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                               "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
    put("proc/self/cgroup", "0::/jobs/a:b/step\n");
    put("sys/fs/cgroup/jobs/a:b/step/cpu.max", "max 100000\n");
    put("sys/fs/cgroup/jobs/a:b/step/memory.max", "max\n");
    put("sys/fs/cgroup/jobs/other/cpu.max", "1000 100000\n");
    assert_true(isinf(cpus()) && isinf(read_cgroup_limits(root).memory_bytes));
    put("sys/fs/cgroup/jobs/a:b/cpu.max", "400000 100000\n");
    assert_true(cpus() == 4);
    put("sys/fs/cgroup/jobs/cpu.max", "125000 50000\n");
    put("sys/fs/cgroup/jobs/memory.max", "1048576\n");
    assert_true(cpus() == 2.5 && read_cgroup_limits(root).memory_bytes == 1048576);

    put("proc/self/cgroup", "0::/\n");
    put("sys/fs/cgroup/cpu.max", "50000 100000\n");
    assert_true(cpus() == 0.5);
}

TEST(cgroup_version_1_is_found_in_a_containers_own_mount) {
    put("proc/self/mountinfo", "31 22 0:27 /box/1 /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n"
                               "32 22 0:28 /box/1 /my\\040groups ro master:9 - cgroup cgroup rw,cpuacct,cpu\n"
                               "33 22 0:29 / /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n");
    put("proc/self/cgroup", "5:cpuset:/box/1/wrong\n4:memory:/m\n3:cpuacct,cpu:/box/1/inner\n0::/\n");
    put("my groups/wrong/cpu.cfs_quota_us", "1000\n");
    put("my groups/wrong/cpu.cfs_period_us", "100000\n");
    put("my groups/inner/cpu.cfs_quota_us", "-1\n");
    put("my groups/inner/cpu.cfs_period_us", "100000\n");
    assert_true(isinf(cpus()));
    put("my groups/cpu.cfs_quota_us", "300000\n");
    put("my groups/cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/memory/m/memory.limit_in_bytes", "4096\n");
    assert_true(cpus() == 3 && read_cgroup_limits(root).memory_bytes == 4096);

    put("proc/self/cgroup", "3:cpuacct,cpu:/box/10\n");
    assert_true(isinf(cpus()));
}

TEST(cgroup_files_that_make_no_sense_set_no_limit) {
    put("proc/self/mountinfo", " - cgroup2\n\n1 2 - cgroup a b\n30 22 0:26 / /g rw - cgroup2 none rw");
    put("proc/self/cgroup", "\nnonsense\n0::/");
    static const char *const texts[] = {"", "100000", "100000 0", "0 100000", "x y"};
    for (size_t k = 0; k < sizeof texts / sizeof *texts; k++) {
        put("g/cpu.max", texts[k]);
        assert_true(isinf(cpus()));
    }
    put("g/cpu.max", "2 1");
    assert_true(cpus() == 2);
}

TEST(ranks_share_only_the_cpus_that_are_not_their_own) {
    assert_int_equal(ranks_in_mask(64, 64, 4), 4); // not bound
    assert_int_equal(ranks_in_mask(16, 64, 4), 1); // to cores
    assert_int_equal(ranks_in_mask(6, 8, 2), 1);   // unevenly
    assert_int_equal(ranks_in_mask(32, 64, 8), 4); // to sockets
    assert_int_equal(ranks_in_mask(32, 64, 3), 2);
}

TEST(cgroup_quota_caps_the_threads) {
    struct thread_choice unlimited, choice;
    struct problem problem;
    assert_true(choose_threads(INFINITY, &unlimited, &problem));
    assert_true(choose_threads(0.25, &choice, &problem) && choice.threads == 1);
    assert_contains(choice.reason, "quota is 0.25");
    assert_true(choose_threads(unlimited.threads - 0.5, &choice, &problem) && choice.threads == unlimited.threads);
    assert_true(choose_threads(1e6, &choice, &problem) && choice.threads == unlimited.threads);
    use_threads(6);
    assert_true(choose_threads(1, &choice, &problem) && choice.threads == 6 && choice.cores == 1);
}
