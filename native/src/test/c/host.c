/*
 * Programs that use the library in awkward ways: host SCENARIO LIBRARY_OF_IR. One that finds nothing wrong prints
 * nothing, and neither may the library. python/tests/test_c_interface.py runs them.
 */
#define _GNU_SOURCE
#include <fenv.h>
#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>
#include <wavesmith.h>

#define CHECK(condition) ((condition) ? (void)0 : failed(__LINE__, #condition))
#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The quotient is inexact, so its bits depend on the rounding mode in which it is folded. */
static const char KERNEL[] = "define amdgpu_kernel void @k(ptr addrspace(1) %p) {\n"
                             "  %q = fdiv double 1.0, 3.0\n"
                             "  store double %q, ptr addrspace(1) %p\n"
                             "  ret void\n"
                             "}\n";
static const char MALFORMED[] = "define amdgpu_kernel void @k() {\n  ret voif\n}\n";

static const char *library_of_ir;
static wavesmith_compiler *compiler;
static wavesmith_code *expected;
static atomic_bool is_over;

static void failed(int line, const char *condition) {
    fprintf(stderr, "host.c:%d: %s\n", line, condition);
    _exit(1);
}

static wavesmith_code *compile(const char *ir, wavesmith_error **error) {
    return wavesmith_compile(compiler, "k.ll", ir, strlen(ir), 0, error);
}

static void start(void) {
    compiler = wavesmith_new_compiler("gfx1100", NULL, NULL);
    expected = compile(KERNEL, NULL);
    CHECK(expected);
}

static void compile_again(void) {
    wavesmith_code *code = compile(KERNEL, NULL);
    CHECK(code && code->object_size == expected->object_size);
    CHECK(memcmp(code->object, expected->object, code->object_size) == 0);
    wavesmith_free_code(code);
}

static void expect_error(const void *result, wavesmith_error **error, wavesmith_error_kind kind, const char *words) {
    CHECK(!result && *error && (*error)->kind == kind);
    CHECK(strstr((*error)->reason, words) && strstr((*error)->message, (*error)->reason));
    wavesmith_free_error(*error);
}

static void *compile_once(void *unused) {
    wavesmith_error *error;
    compile_again();
    expect_error(compile(MALFORMED, &error), &error, WAVESMITH_BAD_INPUT, "");
    return unused;
}

static void *compile_until_over(void *unused) {
    while (!is_over) {
        compile_once(NULL);
        pthread_testcancel();
    }
    return unused;
}

static long status_figure(const char *name) {
    char line[256];
    long figure = -1;
    FILE *status = fopen("/proc/self/status", "r");
    while (fgets(line, sizeof line, status)) {
        figure = strncmp(line, name, strlen(name)) == 0 ? atol(line + strlen(name)) : figure;
    }
    fclose(status);
    return figure;
}

/* A joined thread is listed a little longer. */
static void expect_one_thread(void) {
    for (int tries = 0; status_figure("Threads:") > 1; tries++) {
        CHECK(tries < 10000);
        usleep(1000);
    }
}

static void expect_success_of(pid_t child) {
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

/* The format is given the number of each repetition, from 1, and the number before it. */
static char *repeated(const char *start, const char *format, int count, const char *end) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    fputs(start, stream);
    for (int i = 0; i < count; i++) {
        fprintf(stream, format, i + 1, i);
    }
    fputs(end, stream);
    fclose(stream);
    return text;
}

static void misuse(void) {
    wavesmith_error *error;
    const char *unknown[] = {"-O9", NULL}, *absent[] = {"--link=/absent.bc", NULL};
    expect_error(wavesmith_new_compiler(NULL, NULL, &error), &error, WAVESMITH_BAD_USAGE, "null");
    expect_error(wavesmith_new_compiler("gfx1", NULL, &error), &error, WAVESMITH_BAD_USAGE, "unknown target 'gfx1'");
    expect_error(wavesmith_new_compiler("gfx942", unknown, &error), &error, WAVESMITH_BAD_USAGE, "'-O9'");
    expect_error(wavesmith_new_compiler("gfx942", absent, &error), &error, WAVESMITH_BAD_INPUT, "no such file");
    expect_error(compile(KERNEL, &error), &error, WAVESMITH_BAD_USAGE, "the compiler is null");
    start();
    expect_error(wavesmith_compile(compiler, NULL, "", 0, 0, &error), &error, WAVESMITH_BAD_USAGE, "null");
    expect_error(wavesmith_compile(compiler, "k", NULL, 1, 0, &error), &error, WAVESMITH_BAD_USAGE, "null");
    expect_error(wavesmith_compile(compiler, "k", "", 0, 6, &error), &error, WAVESMITH_BAD_USAGE, "flags: 0x6");
    expect_error(wavesmith_compile(compiler, "k", "", SIZE_MAX, 0, &error), &error, WAVESMITH_BAD_INPUT, "too large");
    expect_error(wavesmith_assemble(compiler, "k", "v_no", 4, &error), &error, WAVESMITH_BAD_INPUT, "v_no");

    CHECK(!compile(MALFORMED, NULL) && !compile(MALFORMED, &error));
    CHECK(strcmp(error->file, "k.ll") == 0 && error->line == 2 && error->column == 7);
    wavesmith_free_error(error);
    CHECK(!compile(repeated("@g = global ", "{", 1000000, ""), &error) && error->kind == WAVESMITH_BAD_INPUT);
    CHECK(compile(KERNEL, &error) && !error);

    wavesmith_free_compiler(compiler);
    expect_error(compile(KERNEL, &error), &error, WAVESMITH_BAD_USAGE, "has been freed");
    CHECK(expected->kernel_count == 1 && strcmp(expected->kernels[0]->name, "k") == 0 && !expected->assembly);
    wavesmith_free_compiler(NULL);
    wavesmith_free_code(NULL);
    wavesmith_free_error(NULL);
}

static void run_threads(int rounds) {
    pthread_attr_t small;
    pthread_attr_init(&small);
    CHECK(pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN) == 0);
    for (int round = 0; round < rounds; round++) {
        pthread_t threads[4];
        for (size_t i = 0; i < COUNT(threads); i++) {
            CHECK(pthread_create(&threads[i], &small, compile_once, NULL) == 0);
        }
        for (size_t i = 0; i < COUNT(threads); i++) {
            pthread_join(threads[i], NULL);
        }
    }
}

/* Threads with the smallest stack come and go. A thread that the runtime kept would hold half a megabyte. */
static void passing_threads(void) {
    start();
    run_threads(100);
    long before = status_figure("VmHWM:");
    run_threads(250);
    CHECK(status_figure("VmHWM:") - before < 16 << 10);
    expect_one_thread();
}

static void coroutine(void) {
    static char stack[16 << 10];
    ucontext_t caller, callee;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    callee.uc_link = &caller;
    makecontext(&callee, start, 0);
    CHECK(swapcontext(&caller, &callee) == 0);
    compile_again();
}

static void cancellation(void) {
    start();
    for (int i = 0; i < 20; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, compile_until_over, NULL);
        usleep(100 * i);
        pthread_cancel(thread);
        pthread_join(thread, NULL);
    }
    compile_again();
    expect_one_thread();
}

/* The children go on long enough to collect garbage, which stops every thread that the runtime knows. */
static void fork_while_compiling(void) {
    start();
    pthread_t threads[3];
    for (size_t i = 0; i < COUNT(threads); i++) {
        pthread_create(&threads[i], NULL, compile_until_over, NULL);
    }
    for (int i = 0; i < 12; i++) {
        pid_t child = fork();
        if (child == 0) {
            alarm(120);
            close_range(3, ~0u, 0);
            run_threads(i == 0 ? 100 : 1);
            pid_t grandchild = fork();
            compile_again();
            if (grandchild != 0) {
                expect_success_of(grandchild);
            }
            _exit(0);
        }
        expect_success_of(child);
    }
    is_over = true;
    for (size_t i = 0; i < COUNT(threads); i++) {
        pthread_join(threads[i], NULL);
    }
}

static void *ask_version(void *unused) {
    CHECK(strncmp(wavesmith_version(), "wavesmith ", 10) == 0);
    return unused;
}

static void fork_while_starting(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, ask_version, NULL);
    for (int i = 0; i < 8; i++) {
        if (fork() == 0) {
            alarm(120);
            start();
            _exit(0);
        }
        usleep(200);
    }
    for (int i = 0, status; i < 8; i++) {
        CHECK(wait(&status) > 0 && status == 0);
    }
    pthread_join(thread, NULL);
}

struct settings {
    void (*handlers[NSIG])(int);
    sigset_t mask;
    stack_t signal_stack;
    struct rlimit files;
    char locale[256];
    int rounding;
};

static void observe(struct settings *settings) {
    memset(settings, 0, sizeof *settings);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action = {0};
        sigaction(number, NULL, &action);
        settings->handlers[number] = action.sa_handler;
    }
    pthread_sigmask(SIG_SETMASK, NULL, &settings->mask);
    sigaltstack(NULL, &settings->signal_stack);
    getrlimit(RLIMIT_NOFILE, &settings->files);
    snprintf(settings->locale, sizeof settings->locale, "%s", setlocale(LC_ALL, NULL));
    settings->rounding = fegetround();
}

static void settings_stay(void) {
    struct settings before, after;
    getrlimit(RLIMIT_NOFILE, &before.files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){100, before.files.rlim_max});
    setenv("LC_ALL", "C.UTF-8", 1);
    fesetround(FE_UPWARD);
    observe(&before);

    char link[PATH_MAX];
    snprintf(link, sizeof link, "--link=%s", library_of_ir);
    CHECK(wavesmith_new_compiler("gfx942", (const char *[]){link, NULL}, NULL));
    start();
    ask_version(compile_once(NULL));

    observe(&after);
    CHECK(memcmp(before.handlers, after.handlers, sizeof before.handlers) == 0);
    CHECK(strcmp(before.locale, after.locale) == 0);
    CHECK(memcmp(&before, &after, sizeof before) == 0);
    expect_one_thread();
    fesetround(FE_TONEAREST);
    compile_again();
}

static atomic_int ticks;

static void tick(int number) {
    CHECK(number == SIGALRM && gettid() == getpid());
    ticks++;
}

/* While the host blocks the signal, only a thread of the library could take it. */
static void signals_reach_the_host(void) {
    sigset_t alarms;
    sigemptyset(&alarms);
    sigaddset(&alarms, SIGALRM);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    start();
    for (int i = 0; i < 100; i++) {
        pthread_sigmask(i % 2 ? SIG_BLOCK : SIG_UNBLOCK, &alarms, NULL);
        compile_once(NULL);
    }
    CHECK(ticks > 0);
}

static void limit(int resource, rlim_t bytes) {
    CHECK(setrlimit(resource, &(struct rlimit){bytes, RLIM_INFINITY}) == 0);
}

static void no_memory_to_start(void) {
    for (long spare = 0; spare <= 256 << 20; spare += 8 << 20) {
        limit(RLIMIT_AS, (status_figure("VmSize:") << 10) + spare);
        wavesmith_error *error;
        if (!wavesmith_new_compiler("gfx1100", NULL, &error)) {
            expect_error(NULL, &error, WAVESMITH_OUT_OF_MEMORY, "out of memory");
        }
        limit(RLIMIT_AS, RLIM_INFINITY);
    }
    start();
}

static void run_out_under(int resource, const char *usage) {
    char *huge = repeated(
        "define amdgpu_kernel void @k(ptr %p, i32 %v0) {\n", "%%v%d = mul i32 %%v%d, %%v0\n", 1000000,
        "store i32 %v1000000, ptr %p\nret void\n}\n");
    limit(resource, (status_figure(usage) << 10) + (400 << 20));
    start();
    wavesmith_error *error;
    expect_error(compile(huge, &error), &error, WAVESMITH_OUT_OF_MEMORY, "out of memory");
    compile_again();
}

static void out_of_address_space(void) {
    run_out_under(RLIMIT_AS, "VmSize:");
}

static void out_of_data(void) {
    run_out_under(RLIMIT_DATA, "VmData:");
}

#define SCENARIO(name) {#name, name}

static const struct {
    const char *name;
    void (*run)(void);
} SCENARIOS[] = {
    SCENARIO(misuse),
    SCENARIO(passing_threads),
    SCENARIO(coroutine),
    SCENARIO(cancellation),
    SCENARIO(fork_while_compiling),
    SCENARIO(fork_while_starting),
    SCENARIO(settings_stay),
    SCENARIO(signals_reach_the_host),
    SCENARIO(no_memory_to_start),
    SCENARIO(out_of_address_space),
    SCENARIO(out_of_data),
};

/* Without arguments, it lists the scenarios. */
int main(int argc, char **argv) {
    for (size_t i = 0; i < COUNT(SCENARIOS); i++) {
        if (argc == 1) {
            puts(SCENARIOS[i].name);
        } else if (argc == 3 && strcmp(argv[1], SCENARIOS[i].name) == 0) {
            library_of_ir = argv[2];
            SCENARIOS[i].run();
            return 0;
        }
    }
    return argc == 1 ? 0 : 2;
}
