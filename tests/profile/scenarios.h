// The programs that are profiled. Each runs in a child.
#include <dlfcn.h>
#include <heddle.h>
#include <locale.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>

#include "child.h"

#define AWKWARD "a \"b\" \\ %s\n\xc3\xa9 "
#define NOT_UTF_8 "\xff\xc0\x80\xed\xa0\x80\xe2\x82"

enum { N = 1024, THREADS = 3, LAUNCHES = 100 };
static const char scenarios_file[] = __FILE__, *plugin_path;

enum { KERNEL_LINE = __LINE__ + 2 };
static void double_all(int *p, long n) {
    hd_for(i, n) p[i] *= 2;
}

enum { SUM_LINE = __LINE__ + 1 };
static long sum_all(const int *p) { return hd_sum(p, N); }

static void usual(void) {
    static int host[N];
    for (int k = 0; k < N; k++) host[k] = k;
    hd_free(hd_malloc(1 << 20));
    int *p = hd_new(int, N);
    hd_copy(p, host, N);
    hd_region_begin("outer");
    for (int k = 0; k < 3; k++) {
        hd_region("inner");
        double_all(p, N);
        if (k == 2) break;
    }
    hd_region_end();
    long sum = sum_all(p);
    hd_wait();
    hd_copy(host, p, N);
    printf("%ld %d", sum, host[5]);
    // Never waited for.
    double_all(p, N);
    hd_free(p);
}

static void awkward_names(void) {
    if (plugin_path && !setlocale(LC_NUMERIC, "comma")) abort();
    static char endless[100000];
    memset(endless, 1, sizeof endless - 1);
    hd_region_end();
    {
        hd_region(AWKWARD NOT_UTF_8);
        hd_region(NULL);
        hd_region(endless);
    }
    hd_region_begin("never closed");
}

static void unloading(void) {
    int *p = hd_new(int, 1);
    void *plugin = dlopen(plugin_path, RTLD_NOW);
    ((void (*)(int *))dlsym(plugin, "in_plugin"))(p);
    dlclose(plugin);
    hd_free(p);
}

static void *launch_in_own_queue(void *unused) {
    hd_queue *queue = hd_queue_new(hd_current_device());
    hd_use_queue(queue);
    int *p = hd_new(int, 1);
    hd_memset(p, 0, sizeof *p);
    for (int k = 0; k < LAUNCHES; k++) double_all(p, 1);
    hd_free(p);
    hd_queue_free(queue);
    return unused;
}

static void threads(void) {
    pthread_t others[THREADS];
    for (int k = 0; k < THREADS; k++) pthread_create(&others[k], NULL, launch_in_own_queue, NULL);
    for (int k = 0; k < THREADS; k++) pthread_join(others[k], NULL);
}

// Prints how often the simulated driver was asked to wait, if that is the driver.
static void counting_waits(void) {
    launch_in_own_queue(NULL);
    void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    long (*count)(const char *) = driver ? (long (*)(const char *))dlsym(driver, "heddle_sim_count") : NULL;
    printf("%ld", count ? count("waits") : 0);
}

// Prints how much the heap grows in the second half.
static void long_run(void) {
    int *p = hd_new(int, 1);
    hd_memset(p, 0, sizeof *p);
    size_t heap = 0;
    for (int half = 0; half < 2; half++) {
        heap = mallinfo2().uordblks;
        for (int k = 0; k < 11000; k++) {
            char name[32];
            snprintf(name, sizeof name, "step %d of half %d", k, half);
            hd_region(name);
            if (k % 4 == 0) double_all(p, 1);
        }
        hd_wait();
        hd_wait();
    }
    printf("%ld", (long)(mallinfo2().uordblks - heap));
    hd_free(p);
}

static void in_child(void) { hd_region("in the child"); }
static void in_other_program(void) { execl("/proc/self/exe", "profile", "--region", NULL); }

static void forking(void) {
    hd_region_begin("before");
    hd_region_end();
    printf("%s%s", run_in_child(in_child).errors, run_in_child(in_other_program).errors);
    hd_region("after");
}

static void killed(void) {
    for (int k = 0; k < 2000; k++) {
        hd_region("step");
    }
    raise(SIGKILL);
}
