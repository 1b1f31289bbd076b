#include "worker.h"

#include <glib.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 120 };

// No runtime then gets more processors than it has threads, whatever it makes of its settings.
static void keep_processors(int count) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
    for (int processor = 0; processor < CPU_SETSIZE; processor++)
        if (CPU_ISSET(processor, &allowed) && count-- <= 0) CPU_CLR(processor, &allowed);
    sched_setaffinity(0, sizeof allowed, &allowed);
}

static void become_worker(struct worker *worker) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    setenv("HEDDLE_DEVICE", worker->side->device, true);
    setenv("HEDDLE_CPU_ISA", worker->setting.isa, true);
    // libgomp reads this as it is loaded. Unbound, two spinning threads can stay on one processor for a whole round.
    setenv("OMP_PROC_BIND", "true", false);
    if (worker->setting.threads) {
        g_autofree char *threads = g_strdup_printf("%d", worker->setting.threads);
        setenv("HEDDLE_THREADS", threads, true);
        keep_processors(worker->setting.threads);
    }
    serve(worker);
    _exit(EXIT_SUCCESS);
}

static void start(struct worker *worker) {
    int ends[2];
    fflush(NULL);
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0 || (worker->process = fork()) < 0) {
        perror("heddle-bench: cannot start a process");
        exit(EXIT_FAILURE);
    }
    bool is_worker = worker->process == 0;
    worker->socket = ends[is_worker];
    close(ends[!is_worker]);
    if (is_worker) become_worker(worker);
    struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    setsockopt(worker->socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
}

static int reap(struct worker *worker) {
    int status = 0;
    kill(worker->process, SIGKILL);
    waitpid(worker->process, &status, 0);
    close(worker->socket);
    worker->process = 0;
    return status;
}

void worker_end(struct worker *worker) {
    if (worker->process) reap(worker);
}

bool worker_ask(struct worker *worker, struct request request, struct reply *reply) {
    if (!worker->process) start(worker);
    kill(worker->process, SIGCONT);
    send(worker->socket, &request, sizeof request, MSG_NOSIGNAL);
    ssize_t received = TEMP_FAILURE_RETRY(recv(worker->socket, reply, sizeof *reply, 0));
    if (received == sizeof *reply) {
        kill(worker->process, SIGSTOP);
        waitid(P_PID, worker->process, &(siginfo_t){0}, WSTOPPED | WEXITED | WNOWAIT);
        return true;
    }

    bool hung = received < 0 && errno == EAGAIN;
    int status = reap(worker);
    *reply = (struct reply){0};
    if (hung) snprintf(reply->note, NOTE_BYTES, "it gave no answer in %d s", PATIENCE_SECONDS);
    else if (WIFSIGNALED(status)) snprintf(reply->note, NOTE_BYTES, "it died (%s)", g_strsignal(WTERMSIG(status)));
    else snprintf(reply->note, NOTE_BYTES, "it exited with status %d", WEXITSTATUS(status));
    return false;
}
