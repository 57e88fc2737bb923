/* The runtime expects to own its process. Here it is kept within the host's limits, and from the host's settings. */
#include "guest.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum { CHUNK_BYTES = 2 << 20, IMAGE_BYTES = 32 << 20, LEAST_HEAP_BYTES = 8 << 20 };

static bool is_guest;

void __real_Java_sun_nio_ch_NativeThread_init(void *environment, void *type);

/*
 * The linker sends the JDK's call here. At the first read of a file, the JDK would take a real-time signal, with which
 * one thread breaks off another's read. Only the command has such threads.
 */
void __wrap_Java_sun_nio_ch_NativeThread_init(void *environment, void *type) {
    if (!is_guest) {
        __real_Java_sun_nio_ch_NativeThread_init(environment, type);
    }
}

static size_t left_under(int resource, size_t used_pages) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
        return SIZE_MAX;
    }
    size_t used = used_pages * (size_t)sysconf(_SC_PAGESIZE);
    return limit.rlim_cur > used ? limit.rlim_cur - used : 0;
}

/* What 'ulimit -v' and 'ulimit -d' leave of memory, or SIZE_MAX. */
static size_t spare_memory(void) {
    size_t mapped = 0, data = 0;
    FILE *usage = fopen("/proc/self/statm", "re");
    if (usage) {
        if (fscanf(usage, "%zu %*u %*u %*u %*u %zu", &mapped, &data) != 2) {
            mapped = data = 0;
        }
        fclose(usage);
    }
    size_t addresses = left_under(RLIMIT_AS, mapped), bytes = left_under(RLIMIT_DATA, data);
    return addresses < bytes ? addresses : bytes;
}

/*
 * A collection copies the heap, and ends the process if the system refuses it the memory. A heap that reaches its own
 * bound gives an error instead. So under a limit, the runtime takes half of what is spare, and the heap a quarter of that.
 */
int guest_create(graal_isolate_t **isolate, graal_isolatethread_t **thread) {
    char bound[40] = "-XX:MaximumHeapSizePercent=40";
    /*
     * The reference handler would be a thread that stays. Old objects are collected only above the heap's least size, so
     * with that just above the young generation's, no garbage piles up.
     */
    char *options[] = {"wavesmith", "-XX:-AutomaticReferenceHandling", "-Xmn32m", "-Xms34m", bound};
    graal_create_isolate_params_t parameters = {
        .version = 4, ._reserved_1 = sizeof options / sizeof *options, ._reserved_2 = options};
    size_t spare = spare_memory();
    if (spare != SIZE_MAX) {
        size_t share = spare / 2 / CHUNK_BYTES * CHUNK_BYTES;
        if (share < IMAGE_BYTES + 4 * LEAST_HEAP_BYTES) {
            return GUEST_LACKS_MEMORY;
        }
        parameters.address_space_size = share;
        snprintf(bound, sizeof bound, "-Xmx%zu", (share - IMAGE_BYTES) / 4);
    }

    /* The runtime raises the limit on open files, which would break a host that uses select. */
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    is_guest = true;
    graal_isolate_t *created;
    int error = graal_create_isolate(&parameters, &created, thread);
    setrlimit(RLIMIT_NOFILE, &files);
    *isolate = error ? NULL : created;
    return error;
}
