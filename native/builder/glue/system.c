/* What the builder's classes LibCHelper, LinuxLibCHelper and Jvm declare, and what the JDK's libraries ask of a JVM. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

char **getEnviron(void) {
    return environ;
}

int getThreadId(void) {
    return gettid();
}

/* Wavesmith shows no times of day. The caller frees the name. */
char *SVM_FindJavaTZmd(const char *mappings, int length) {
    return strdup("UTC");
}

void initialize(void) {}

int JVM_ActiveProcessorCount(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
}

void JVM_BeforeHalt(void) {}

void JVM_Halt(int status) {
    exit(status);
}

/* Unlike snprintf, it fails if the text does not fit. */
int jio_snprintf(char *text, size_t size, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int length = vsnprintf(text, size, format, values);
    va_end(values);
    return (size_t)length < size ? length : -1;
}

int jio_fprintf(FILE *file, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int length = vfprintf(file, format, values);
    va_end(values);
    return length;
}

/* libnet asks whether the C library has functions for IPv6. Wavesmith opens no sockets, and starts sooner without them. */
void *JVM_FindLibraryEntry(void *library, const char *name) {
    return NULL;
}

/* Java cannot call a variadic function. The capitals name the types of the arguments. */
void *mremapP(void *old, size_t old_size, size_t new_size, int flags, void *new) {
    return mremap(old, old_size, new_size, flags, new);
}

int openSII(const char *path, int flags, int mode) {
    return open(path, flags, mode);
}

int fprintfSD(FILE *file, const char *format, const char *text, int number) {
    return fprintf(file, format, text, number);
}
