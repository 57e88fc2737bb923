/* The functions of wavesmith.h. Each makes a request, and gives the caller a structure that points into the reply. */
#include "wavesmith.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "runtime.h"

struct owned_error {
    wavesmith_error error;
    uint64_t *reply;
};

/* The kernels follow the pointers to them. */
struct owned_code {
    wavesmith_code code;
    uint64_t *reply;
    const wavesmith_kernel *kernels[];
};

#define LASTING_ERROR(kind, reason) {kind, "error: " reason, reason, "", 0, 0}

static wavesmith_error out_of_memory = LASTING_ERROR(WAVESMITH_OUT_OF_MEMORY, "out of memory");
static wavesmith_error old_processor = LASTING_ERROR(
    WAVESMITH_FAULT, "this processor lacks instructions that this build of Wavesmith uses, such as AVX2");

static uint64_t next_number(const uint64_t **field) {
    return *(*field)++;
}

static const char *next_text(const uint64_t **field) {
    uint64_t size = next_number(field);
    const char *text = (const char *)*field;
    *field += size / sizeof **field + 1;
    return text;
}

static void *fail_for_memory(uint64_t *reply, wavesmith_error **error) {
    free(reply);
    if (error) {
        *error = &out_of_memory;
    }
    return NULL;
}

static void *fail(uint64_t *reply, wavesmith_error **error) {
    struct owned_error *owned = reply && error ? malloc(sizeof *owned) : NULL;
    if (!owned) {
        return fail_for_memory(reply, error);
    }
    const uint64_t *field = reply;
    owned->reply = reply;
    owned->error.kind = next_number(&field);
    owned->error.message = next_text(&field);
    owned->error.reason = next_text(&field);
    owned->error.file = next_text(&field);
    owned->error.line = next_number(&field);
    owned->error.column = next_number(&field);
    *error = &owned->error;
    return NULL;
}

/* Returns a reply whose first field is zero, or else NULL with the error. */
static uint64_t *ask(struct request request, wavesmith_error **error) {
    if (error) {
        *error = NULL;
    }
    uint64_t *reply = runtime_serve(&request);
    if (request.is_processor_too_old && error) {
        *error = &old_processor;
        return NULL;
    }
    return reply && reply[0] == 0 ? reply : fail(reply, error);
}

static void read_kernel(const uint64_t **field, wavesmith_kernel *kernel) {
    kernel->name = next_text(field);
    kernel->vgprs = next_number(field);
    kernel->agprs = next_number(field);
    kernel->sgprs = next_number(field);
    kernel->lds_bytes = next_number(field);
    kernel->scratch_bytes = next_number(field);
    kernel->uses_dynamic_stack = next_number(field);
    kernel->occupancy = next_number(field);
}

static wavesmith_code *ask_for_code(struct request request, wavesmith_error **error) {
    uint64_t *reply = ask(request, error);
    if (!reply) {
        return NULL;
    }
    const uint64_t *field = reply + 1;
    size_t count = next_number(&field);
    struct owned_code *owned = malloc(sizeof *owned + count * (sizeof *owned->kernels + sizeof(wavesmith_kernel)));
    if (!owned) {
        return fail_for_memory(reply, error);
    }
    wavesmith_kernel *kernels = (wavesmith_kernel *)(owned->kernels + count);
    for (size_t i = 0; i < count; i++) {
        read_kernel(&field, &kernels[i]);
        owned->kernels[i] = &kernels[i];
    }
    owned->reply = reply;
    owned->code.kernels = owned->kernels;
    owned->code.kernel_count = count;
    owned->code.object_size = *field;
    owned->code.object = next_text(&field);
    owned->code.assembly = request.flags & WAVESMITH_WITH_ASSEMBLY ? next_text(&field) : NULL;
    return &owned->code;
}

/* The options travel one after another, each with its terminator. A compiler's "address" is its number. */
wavesmith_compiler *wavesmith_new_compiler(const char *target, const char *const *options, wavesmith_error **error) {
    size_t size = 0;
    for (size_t i = 0; options && options[i]; i++) {
        size += strlen(options[i]) + 1;
    }
    char *joined = malloc(size + 1);
    if (!joined) {
        return fail_for_memory(NULL, error);
    }
    char *end = joined;
    for (size_t i = 0; options && options[i]; i++) {
        end = stpcpy(end, options[i]) + 1;
    }
    uint64_t *reply = ask((struct request){NEW_COMPILER, .name = target, .input = joined, .size = size}, error);
    uintptr_t number = reply ? reply[1] : 0;
    free(reply);
    free(joined);
    return (wavesmith_compiler *)number;
}

wavesmith_code *wavesmith_compile(
    const wavesmith_compiler *compiler, const char *name, const void *ir, size_t size, uint32_t flags,
    wavesmith_error **error) {
    return ask_for_code((struct request){COMPILE, (uintptr_t)compiler, flags, name, ir, .size = size}, error);
}

wavesmith_code *wavesmith_assemble(
    const wavesmith_compiler *compiler, const char *name, const char *text, size_t size, wavesmith_error **error) {
    return ask_for_code((struct request){ASSEMBLE, (uintptr_t)compiler, 0, name, text, .size = size}, error);
}

void wavesmith_free_compiler(wavesmith_compiler *compiler) {
    if (compiler) {
        free(ask((struct request){FREE_COMPILER, (uintptr_t)compiler, .name = ""}, NULL));
    }
}

void wavesmith_free_code(wavesmith_code *code) {
    if (code) {
        free(((struct owned_code *)code)->reply);
        free(code);
    }
}

void wavesmith_free_error(wavesmith_error *error) {
    if (error && error != &out_of_memory && error != &old_processor) {
        free(((struct owned_error *)error)->reply);
        free(error);
    }
}

const char *wavesmith_version(void) {
    static _Atomic(uint64_t *) kept;
    if (!kept) {
        uint64_t *none = NULL;
        uint64_t *reply = ask((struct request){VERSION, .name = ""}, NULL);
        if (!reply) {
            return NULL;
        }
        if (!atomic_compare_exchange_strong(&kept, &none, reply)) {
            free(reply);
        }
    }
    const uint64_t *field = kept + 1;
    return next_text(&field);
}
