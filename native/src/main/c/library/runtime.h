/* Carries one request to the Java side, and its reply back. */
#ifndef WAVESMITH_RUNTIME_H
#define WAVESMITH_RUNTIME_H

#include <stddef.h>
#include <stdint.h>

/* In the order of Request.Verb. */
enum verb { VERSION, NEW_COMPILER, FREE_COMPILER, COMPILE, ASSEMBLE };

struct request {
    enum verb verb;
    uint64_t compiler;
    uint32_t flags;
    const char *name;
    const void *input;
    size_t size;
};

/* Returns the fields that Reply.java wrote, which the caller frees, or NULL for lack of memory or threads. */
uint64_t *runtime_serve(const struct request *request);

#endif
