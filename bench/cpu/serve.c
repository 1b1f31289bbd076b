// What a worker does: loads its side's kernels, and times and verifies them.
#include "harness/clock.h"
#include "harness/problem.h"
#include "opencl/choice.h"
#include "opencl/pinned.h"
#include "worker.h"

#include <dlfcn.h>
#include <glib.h>
#include <heddle.h>
#include <stdio.h>
#include <sys/socket.h>

struct server {
    const struct side *side;
    struct reply greeting;
    void *module;
    struct sample sample;
    struct problem problem;
    kernel *run;
    double call_seconds; // the least so far
};

static bool load_module(struct server *server, const struct worker *worker) {
    const struct side *side = server->side;
    char *note = server->greeting.note;
    g_autofree char *path = g_strdup_printf("%s/%s-%s.so", worker->modules, side->module, worker->setting.isa);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        snprintf(note, NOTE_BYTES, "it is not built. `make bench` builds it where it finds %s", side->needs);
        return false;
    }
    server->module = dlopen(path, RTLD_NOW);
    __typeof__(module_start) *start = server->module ? dlsym(server->module, "module_start") : NULL;
    if (!start) snprintf(note, NOTE_BYTES, "%s", dlerror());
    struct module_setup setup = {server->greeting.threads, worker->setting.isa, side->runtime, side->lanes};
    return start && start(&setup, note);
}

static kernel *find_kernel(const struct server *server, const struct workload *workload) {
    if (!server->module) return server->side->lanes ? find_pinned_kernel(workload) : workload->heddle;
    g_autofree char *name = g_strdup_printf("%s_%s", server->side->prefix, workload->name);
    return dlsym(server->module, name);
}

// Gives the seconds that one call takes. Each is complete before the next.
static double time_calls(struct server *server, long calls) {
    double start = seconds(CLOCK_MONOTONIC);
    for (long call = 0; call < calls; call++) {
        server->run(&server->problem.job);
        if (!server->module) hd_wait();
    }
    double each = (seconds(CLOCK_MONOTONIC) - start) / (double)calls;
    server->call_seconds = MIN(server->call_seconds, each);
    return each;
}

// The warm-up refills the caches and wakes the threads. A call that outlasts a round needs none.
static double time_round(struct server *server, double round_seconds) {
    if (server->call_seconds > round_seconds) return time_calls(server, 1);
    long calls = 1;
    double estimate = time_calls(server, calls);
    while (estimate * (double)calls < round_seconds / 8) estimate = time_calls(server, calls *= 2);
    return time_calls(server, 1 + (long)(round_seconds / estimate));
}

// Heddle's own threads copy and erase for every side, and spin for 0.3 ms afterwards.
static void erase_result(const struct server *server) {
    problem_erase_result(&server->problem);
    g_usleep(1000);
}

static struct reply answer(struct server *server, const struct request *request) {
    struct reply reply = {0};
    switch (request->action) {
    case GREET: return server->greeting;
    case OFFER: return (struct reply){.yes = find_kernel(server, request->sample.workload)};
    case ROUND: return (struct reply){.yes = true, .seconds = time_round(server, request->seconds)};
    case UNLOAD: problem_free(&server->problem); return reply;
    case LOAD:
        server->sample = request->sample;
        server->run = find_kernel(server, server->sample.workload);
        server->problem = problem_new(&server->sample, server->module ? dlsym(server->module, "module_place") : NULL);
        server->call_seconds = G_MAXDOUBLE;
        erase_result(server);
        reply.seconds = time_calls(server, 1);
        break;
    case LAST_ROUND:
        erase_result(server);
        reply.seconds = time_round(server, request->seconds);
        break;
    }
    reply.yes = problem_verify(&server->problem, request->row, server->side->name);
    return reply;
}

static bool find_device(const struct worker *worker) {
    const struct side *side = worker->side;
    if (side->module || !side->runtime) return true;
    int threads = hd_device_info(hd_device_find("cpu"))->compute_units;
    choose_runtime(&(struct module_setup){threads, worker->setting.isa, side->runtime, 0});
    return hd_device_find(side->device);
}

void serve(const struct worker *worker) {
    bool has_device = find_device(worker);
    const hd_device_properties *device = hd_device_info(has_device ? hd_current_device() : hd_device_find("cpu"));
    struct server server = {.side = worker->side, .greeting.threads = device->compute_units};
    snprintf(server.greeting.note, NOTE_BYTES, "hdcc -O2, on %s", device->name);
    if (worker->side->lanes && !worker->side->module)
        snprintf(server.greeting.note, NOTE_BYTES, "hdcc -O2 --hd-warp-size=%d, on %s", worker->side->lanes,
                 device->name);
    if (!has_device)
        snprintf(server.greeting.note, NOTE_BYTES, "its runtime is not installed. `make bench` installs it");
    server.greeting.yes = has_device && (!worker->side->module || load_module(&server, worker));

    struct request request;
    while (TEMP_FAILURE_RETRY(recv(worker->socket, &request, sizeof request, 0)) == sizeof request) {
        struct reply reply = answer(&server, &request);
        send(worker->socket, &reply, sizeof reply, MSG_NOSIGNAL);
    }
}
