/* Runs the command in a process of its own: starts the runtime, and does about signals what a JVM does. */
#define _GNU_SOURCE
#include "command.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "graal_isolate.h"

int wavesmith_java_command(graal_isolatethread_t *thread, int count, char **words);
void wavesmith_java_shut_down(graal_isolatethread_t *thread);

enum { INTERNAL_FAULT = 70, MOST_OPTIONS = 64 };

static graal_isolate_t *isolate;
static sigset_t endings;

/* Lets the shutdown hooks finish a file that is being written, and then dies of the signal. */
static void *await_ending(void *unused) {
    int number;
    graal_isolatethread_t *thread;
    sigwait(&endings, &number);
    if (graal_attach_thread(isolate, &thread) == 0) {
        wavesmith_java_shut_down(thread);
    }
    pthread_sigmask(SIG_UNBLOCK, &endings, NULL);
    raise(number);
    return unused;
}

static void do_nothing(int number) {
    (void)number;
}

/* A signal that the caller ignores, as nohup does, stays ignored. */
static void watch_signals(void) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            sigaddset(&endings, numbers[i]);
        }
    }
    pthread_t watcher;
    pthread_sigmask(SIG_BLOCK, &endings, NULL);
    if (pthread_create(&watcher, NULL, await_ending, NULL) != 0) {
        pthread_sigmask(SIG_UNBLOCK, &endings, NULL);
    }
    /* The write then fails, and is reported. Unlike SIG_IGN, a handler does not pass to child processes. */
    signal(SIGPIPE, do_nothing);
    signal(SIGXFSZ, do_nothing);
}

/* Of the user's options, the runtime takes those that it knows, such as -Xmx. */
static int start_runtime(graal_isolatethread_t **thread) {
    char *options[MOST_OPTIONS] = {"wavesmith", "-XX:-AutomaticReferenceHandling"};
    int count = 2;
    const char *given = getenv("WAVESMITH_JAVA_OPTIONS");
    /* The young generation would grow to a tenth of the heap, which is what it must do in a small one. */
    if (!given || !strstr(given, "-Xmx")) {
        options[count++] = "-Xmn96m";
    }
    char *rest = given ? strdup(given) : NULL;
    while (rest && count < MOST_OPTIONS && (options[count] = strtok_r(rest, " \t\n", &rest))) {
        count++;
    }
    graal_create_isolate_params_t parameters = {
        .version = 4, ._reserved_1 = count, ._reserved_2 = options, ._reserved_3 = 1, ._reserved_4 = 1};
    /* The runtime would reserve 32 GiB, also under 'ulimit -v'. Threads and the C heap need the other half. */
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY) {
        parameters.address_space_size = space.rlim_cur / 2 & ~(size_t)((1 << 21) - 1);
    }
    return graal_create_isolate(&parameters, &isolate, thread);
}

int wavesmith_command(int count, char **words) {
    graal_isolatethread_t *thread;
    int error = start_runtime(&thread);
    if (error == GRAAL_PROCESSOR_TOO_OLD) {
        fputs("wavesmith: error: this processor lacks instructions that this build uses, such as AVX2\n"
              "  note: in a checkout, 'scripts/native -march=compatibility' builds for any processor\n", stderr);
        return INTERNAL_FAULT;
    }
    if (error) {
        fprintf(stderr, "wavesmith: error: cannot start, probably for lack of memory (the runtime's error %d)\n", error);
        return INTERNAL_FAULT;
    }
    watch_signals();
    return wavesmith_java_command(thread, count, words);
}
