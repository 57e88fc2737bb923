/* Carries one request to the Java side, and its reply back. */
#ifndef WAVESMITH_RUNTIME_H
#define WAVESMITH_RUNTIME_H

#include <stdbool.h>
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
    bool is_processor_too_old; /* set by runtime_serve */
};

/* Returns the fields that Reply.java wrote, which the caller frees, or NULL if the runtime lacks something. */
uint64_t *runtime_serve(struct request *request);

#endif
