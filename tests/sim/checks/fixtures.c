#include "fixtures.h"

#include <signal.h>

__attribute__((constructor)) static void forget_settings(void) {
    for (char **entry = environ; *entry;) {
        if (strncmp(*entry, "HEDDLE_SIM_", strlen("HEDDLE_SIM_")) != 0) {
            entry++;
            continue;
        }
        char *name = strndup(*entry, strcspn(*entry, "="));
        unsetenv(name);
        free(name);
        entry = environ;
    }
    set("PATIENCE_MS", "0");
}

void set(const char *name, const char *value) {
    char variable[64];
    (void)snprintf(variable, sizeof variable, "HEDDLE_SIM_%s", name);
    setenv(variable, value, 1);
}

CUcontext use_gpu(CUdevice device) {
    CUcontext context;
    OK(cuInit(0));
    OK(cuDevicePrimaryCtxRetain(&context, device));
    OK(cuCtxSetCurrent(context));
    return context;
}

CUstream new_stream(unsigned flags) {
    CUstream stream;
    OK(cuStreamCreate(&stream, flags));
    return stream;
}

CUevent recorded_event(CUstream stream) {
    CUevent event;
    OK(cuEventCreate(&event, 0));
    OK(cuEventRecord(event, stream));
    return event;
}

CUdeviceptr device_words(size_t count) {
    CUdeviceptr address;
    OK(cuMemAlloc_v2(&address, count * sizeof(unsigned)));
    return address;
}

unsigned *pinned_zeros(size_t count) {
    void *words;
    OK(cuMemAllocHost_v2(&words, count * sizeof(unsigned)));
    return memset(words, 0, count * sizeof(unsigned));
}

unsigned word_at(CUdeviceptr address) {
    unsigned word;
    OK(cuMemcpyDtoH_v2(&word, address, sizeof word));
    return word;
}

void put(CUstream stream, unsigned *word, unsigned value) { OK(cuMemsetD32Async((CUdeviceptr)word, value, 1, stream)); }

static sigjmp_buf before_fault;

static void go_back(int number) { siglongjmp(before_fault, number); }

bool faults_on_host(CUdeviceptr address) {
    if (sigsetjmp(before_fault, true)) {
        (void)signal(SIGSEGV, SIG_DFL);
        return true;
    }
    (void)signal(SIGSEGV, go_back);
    (void)*(volatile char *)address;
    (void)signal(SIGSEGV, SIG_DFL);
    return false;
}
