// Loads two builds of part.c in turn, often at the same address, and then both at once.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef HAS_KERNEL
#include <heddle.h>
static int own_kernel(void) { return hd_eval(0); }
#else
static int own_kernel(void) { return 0; }
#endif

static void run(void *plugin) {
    long (*part)(void) = NULL;
    if (plugin) *(void **)&part = dlsym(plugin, "part");
    if (!part) {
        fprintf(stderr, "%s\n", dlerror());
        exit(1);
    }
    printf("%ld ", part() + own_kernel());
}

int main(int count, char **paths) {
    if (count != 3) return 1;
    for (int turn = 0; turn < 4; turn++) {
        void *plugin = dlopen(paths[1 + turn % 2], RTLD_NOW);
        run(plugin);
        dlclose(plugin);
    }
    void *first = dlopen(paths[1], RTLD_NOW), *second = dlopen(paths[2], RTLD_NOW);
    run(first);
    run(second);
    dlclose(first);
    run(second);
    return own_kernel();
}
