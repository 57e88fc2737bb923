/* Starts the Java runtime in a process that belongs to someone else. */
#ifndef WAVESMITH_GUEST_H
#define WAVESMITH_GUEST_H

#include "graal_isolate.h"

enum { GUEST_LACKS_MEMORY = -1 };

/* As graal_create_isolate, but `isolate` is set only on success. */
int guest_create(graal_isolate_t **isolate, graal_isolatethread_t **thread);

#endif
