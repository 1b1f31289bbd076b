#include "faults.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <ucontext.h>

#include "arena.h"
#include "touches.h"

// A program's handler may pass a fault on to the one that it replaced, which is this one. So the fault carries, in
// si_errno, how many have had it.
enum { MOST_HANDLERS = 8, PASSED_ON = 0x48640000 };

// Those that were replaced, oldest first.
static struct sigaction handlers[MOST_HANDLERS];
static atomic_int handler_count;

static void pass_on(int signal, siginfo_t *info, void *context) {
    int earlier = (info->si_errno & ~0xff) == PASSED_ON ? info->si_errno & 0xff : 0, k = handler_count - 1 - earlier;
    struct sigaction fatal = {.sa_handler = SIG_DFL}, action = k >= 0 ? handlers[k] : fatal;
    bool was_sent = info->si_code <= 0;
    if (action.sa_handler == SIG_IGN && was_sent) return;
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
        sigaction(signal, &fatal, NULL);
        if (was_sent) (void)raise(signal);
        return;
    }
    if (action.sa_flags & SA_RESETHAND) handlers[k] = fatal;
    if (!(action.sa_flags & SA_NODEFER)) sigaddset(&action.sa_mask, signal);
    pthread_sigmask(SIG_BLOCK, &action.sa_mask, NULL);
    info->si_errno = PASSED_ON + earlier + 1;
    if (action.sa_flags & SA_SIGINFO) action.sa_sigaction(signal, info, context);
    else action.sa_handler(signal);
}

static uintptr_t faulting_instruction(const ucontext_t *context) {
#if defined(__x86_64__)
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
    return context->uc_mcontext.pc;
#else
    (void)context;
    return 0;
#endif
}

static void on_fault(int signal, siginfo_t *info, void *context) {
    int users_errno = errno;
    if (info->si_code == SEGV_ACCERR && in_arena((uintptr_t)info->si_addr) && !holds_check_device())
        judge_fault((uintptr_t)info->si_addr, faulting_instruction(context));
    else pass_on(signal, info, context);
    errno = users_errno;
}

void watch_for_faults(void) {
    struct sigaction current;
    if (sigaction(SIGSEGV, NULL, &current) || current.sa_sigaction == on_fault) return;
    // One that is set again, or that takes the place of all others, is not listed twice.
    int k = 0;
    while (k < handler_count && k < MOST_HANDLERS - 1 && handlers[k].sa_handler != current.sa_handler) k++;
    handlers[k] = current;
    handler_count = k + 1;
    // The error handler runs inside this one, and may fault in turn.
    struct sigaction own = {.sa_sigaction = on_fault,
                            .sa_flags = SA_SIGINFO | SA_NODEFER | (current.sa_flags & SA_ONSTACK)};
    sigaction(SIGSEGV, &own, NULL);
}
