/* What we use of the image's own C interface. The builder writes its header only after it has linked the library. */
#ifndef WAVESMITH_GRAAL_ISOLATE_H
#define WAVESMITH_GRAAL_ISOLATE_H

#include <stddef.h>

typedef struct graal_isolate graal_isolate_t;
typedef struct graal_isolatethread graal_isolatethread_t;

/* The layout of version 4. */
typedef struct {
    int version;
    size_t address_space_size;
    const char *auxiliary_image;
    size_t auxiliary_image_size;
    int _reserved_1;    /* the count of options, with the program's name */
    char **_reserved_2; /* the options */
    int protection_key;
    char _reserved_3; /* whether unknown options are ignored */
    char _reserved_4; /* whether a malformed option ends the process */
    char _reserved_5;
} graal_create_isolate_params_t;

enum { GRAAL_PROCESSOR_TOO_OLD = 23 };

int graal_create_isolate(graal_create_isolate_params_t *parameters, graal_isolate_t **isolate, graal_isolatethread_t **thread);
int graal_attach_thread(graal_isolate_t *isolate, graal_isolatethread_t **thread);
int graal_detach_thread(graal_isolatethread_t *thread);

#endif
