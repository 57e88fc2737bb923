/*
 * Keeps the Java runtime apart from the host. Each request runs on a thread that lives only for it. So the caller's
 * stack, signal mask and floating-point modes do not matter, the host's threads are never known to the runtime, and
 * between requests the runtime is only memory, which a forked child inherits whole.
 */
#define _GNU_SOURCE
#include "runtime.h"

#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

#include "guest.h"

uint64_t *wavesmith_java_serve(
    graal_isolatethread_t *thread, int verb, uint64_t compiler, uint32_t flags, const char *name, const void *input,
    size_t size);

enum { STACK_BYTES = 8 << 20 };

/* Requests share it and fork takes it alone, so a fork waits for those that run, and new ones wait for the fork. */
static pthread_rwlock_t gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

static pthread_mutex_t isolate_lock = PTHREAD_MUTEX_INITIALIZER;
static graal_isolate_t *isolate;

static void close_gate(void) {
    pthread_rwlock_wrlock(&gate);
}

static void open_gate(void) {
    pthread_rwlock_unlock(&gate);
}

/* The old one counts waiting threads that the child does not have. */
static void renew_gate(void) {
    gate = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(close_gate, open_gate, renew_gate);
}

static int attach(graal_isolatethread_t **thread) {
    pthread_mutex_lock(&isolate_lock);
    int error = isolate ? graal_attach_thread(isolate, thread) : guest_create(&isolate, thread);
    pthread_mutex_unlock(&isolate_lock);
    return error;
}

static void *serve(void *argument) {
    struct request *request = argument;
    uint64_t *reply = NULL;
    /* A host that flushes denormals or rounds another way would change how constants are folded. */
    fesetenv(FE_DFL_ENV);
    pthread_rwlock_rdlock(&gate);
    graal_isolatethread_t *thread;
    int error = attach(&thread);
    request->is_processor_too_old = error == GRAAL_PROCESSOR_TOO_OLD;
    if (!error) {
        reply = wavesmith_java_serve(
            thread, request->verb, request->compiler, request->flags, request->name, request->input, request->size);
        graal_detach_thread(thread);
    }
    open_gate();
    return reply;
}

/* The thread starts with all signals blocked, so the host's handlers run only on the host's threads. */
static bool start(pthread_t *thread, struct request *request) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigset_t all, callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    bool is_started = pthread_create(thread, &attributes, serve, request) == 0;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    pthread_attr_destroy(&attributes);
    return is_started;
}

uint64_t *runtime_serve(struct request *request) {
    /* The request lies on the caller's stack, which a cancellation would take away. */
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    void *reply = NULL;
    pthread_t thread;
    if (start(&thread, request)) {
        pthread_join(thread, &reply);
    }
    pthread_setcancelstate(cancellation, NULL);
    return reply;
}
