/*
 * Wavesmith's C interface: LLVM IR in memory becomes a code object for an AMD GPU.
 *
 * Every function may be called from any thread, and in a child after fork. None prints, exits or handles a signal.
 * Strings are UTF-8. Only the library allocates the structures below, and later releases may add fields at their ends.
 */
#ifndef WAVESMITH_H
#define WAVESMITH_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WAVESMITH_API __attribute__((visibility("default")))

/* A target with options. It never changes, so threads may share one. */
typedef struct wavesmith_compiler wavesmith_compiler;

typedef enum wavesmith_error_kind {
    WAVESMITH_BAD_INPUT = 1,     /* malformed, unreadable, or not compilable for the target */
    WAVESMITH_BAD_USAGE = 2,     /* an unknown target, option or flag, or a null argument */
    WAVESMITH_OUT_OF_MEMORY = 3, /* or of threads; later calls may succeed */
    WAVESMITH_FAULT = 4          /* a fault in Wavesmith, or a host processor too old for it */
} wavesmith_error_kind;

typedef struct wavesmith_error {
    wavesmith_error_kind kind;
    const char *message; /* the whole report, ready to print, without a final newline */
    const char *reason;  /* what is wrong, without the place */
    const char *file;    /* the name of the input or library; empty if the error is in neither */
    uint32_t line;       /* from 1; 0 if the error has no place */
    uint32_t column;     /* in characters, from 1; in bitcode, the byte */
} wavesmith_error;

/* What a kernel uses of the GPU, counting the functions that it calls. */
typedef struct wavesmith_kernel {
    const char *name;
    uint32_t vgprs;
    uint32_t agprs;
    uint32_t sgprs;
    uint32_t lds_bytes;          /* of a workgroup, without any that a launch adds */
    uint32_t scratch_bytes;      /* of a work item */
    uint32_t uses_dynamic_stack; /* 1 if it may need more scratch than that */
    uint32_t occupancy;          /* waves on one SIMD */
} wavesmith_kernel;

typedef struct wavesmith_code {
    const void *object; /* the bytes of a .hsaco file, or with "-c" of a .o file; aligned to 8 */
    size_t object_size;
    const char *assembly; /* NULL without WAVESMITH_WITH_ASSEMBLY */
    const wavesmith_kernel *const *kernels;
    size_t kernel_count;
} wavesmith_code;

/* A flag of wavesmith_compile: also make the assembly text. */
#define WAVESMITH_WITH_ASSEMBLY 1u

/*
 * The next three functions return NULL when they fail. Unless `error` is NULL, they set *error: to NULL on success, and
 * otherwise to an error that the caller frees.
 */

/*
 * `target` is a processor or a target id, such as "gfx1100" or "gfx90a:xnack+". `options` is NULL, or a list that ends
 * with NULL. They mean what they mean to `wavesmith compile`:
 *
 *   -mattr=MODES   --fp-contract=MODE   --code-object-version=N   -c   --link=FILE   --device-libs=DIR   --verify
 *
 * Libraries are read now, and serve all compiles.
 */
WAVESMITH_API wavesmith_compiler *wavesmith_new_compiler(
    const char *target, const char *const *options, wavesmith_error **error);

/* Compiles `size` bytes of IR, as text or bitcode. Errors give `name` as the file. */
WAVESMITH_API wavesmith_code *wavesmith_compile(
    const wavesmith_compiler *compiler, const char *name, const void *ir, size_t size, uint32_t flags,
    wavesmith_error **error);

/* Assembles text in LLVM's syntax to a loadable code object. The result has no assembly and lists no kernels. */
WAVESMITH_API wavesmith_code *wavesmith_assemble(
    const wavesmith_compiler *compiler, const char *name, const char *text, size_t size, wavesmith_error **error);

/* These take NULL too. Code and errors outlive their compiler. */
WAVESMITH_API void wavesmith_free_compiler(wavesmith_compiler *compiler);
WAVESMITH_API void wavesmith_free_code(wavesmith_code *code);
WAVESMITH_API void wavesmith_free_error(wavesmith_error *error);

/*
 * What `wavesmith --version` prints. It differs between any two builds, so it can key a cache. It is NULL if the library
 * cannot start, and wavesmith_new_compiler then says why.
 */
WAVESMITH_API const char *wavesmith_version(void);

#ifdef __cplusplus
}
#endif

#endif
