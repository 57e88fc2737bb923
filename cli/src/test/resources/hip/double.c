// Stands in for libamdhip64. It logs each call, refuses what the real runtime would, and runs the kernel "saxpy" on the CPU.
//
// LOG is the log's file, TARGET the GPU's target id, GPUS their number, and FAILING the name of a function that fails.
// With REAL_HEADERS it is compiled against HIP's own declarations, so a wrong signature or layout here is an error.

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef REAL_HEADERS
#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#else
typedef int hipError_t;
typedef void *hipModule_t, *hipFunction_t, *hipDeviceptr_t, *hipStream_t, *hipEvent_t;
typedef struct {
    char name[256], before[904], gcnArchName[256], after[56];
} hipDeviceProp_tR0600;
#endif

enum { SUCCESS = 0, INVALID_VALUE = 1, NOT_INITIALIZED = 3, MOST_BUFFERS = 16 };

// An address on the "GPU" is the host's with a high bit set, so that a caller who reads through it crashes.
#define DEVICE_BIT ((uintptr_t)1 << 62)

static struct {
    char *bytes;
    size_t size;
} buffers[MOST_BUFFERS];
static int initialized, module, is_saxpy;
static struct {
    float a, *x, *y;
    uint32_t items;
} queued;

static int enter(const char *function, const char *details, ...) {
    FILE *log = fopen(LOG, "a");
    va_list values;
    va_start(values, details);
    fputs(function, log);
    vfprintf(log, details, values);
    fputs("\n", log);
    va_end(values);
    fclose(log);
    return !initialized ? NOT_INITIALIZED : strcmp(function, FAILING) ? SUCCESS : INVALID_VALUE;
}

#define ENTER(...) \
    for (int status = enter(__func__, __VA_ARGS__); status;) return status
#define REQUIRE(condition) \
    if (!(condition)) return INVALID_VALUE

// The number of the buffer at this address, if it has so many bytes; otherwise -1.
static int buffer_at(const void *address, size_t size) {
    for (int i = 0; i < MOST_BUFFERS; i++) {
        if (buffers[i].bytes && ((uintptr_t)buffers[i].bytes | DEVICE_BIT) == (uintptr_t)address) {
            return size <= buffers[i].size ? i : -1;
        }
    }
    return -1;
}

const char *hipGetErrorName(hipError_t error) {
    return (int)error == INVALID_VALUE ? "hipErrorInvalidValue" : "hipErrorNotInitialized";
}

hipError_t hipInit(unsigned flags) {
    initialized = flags == 0;
    ENTER("");
    return SUCCESS;
}

hipError_t hipGetDeviceCount(int *count) {
    ENTER("");
    *count = GPUS;
    return SUCCESS;
}

hipError_t hipGetDevicePropertiesR0600(hipDeviceProp_tR0600 *properties, int device) {
    ENTER(" %d", device);
    memset(properties, '?', sizeof *properties);
    strcpy(properties->name, "Test Double");
    strcpy(properties->gcnArchName, TARGET);
    return SUCCESS;
}

hipError_t hipModuleLoadData(hipModule_t *loaded, const void *image) {
    ENTER(" flags %#x", ((const uint32_t *)image)[12]);
    REQUIRE(!module && !memcmp(image, "\177ELF", 4));
    module = 1;
    *loaded = (hipModule_t)&module;
    return SUCCESS;
}

hipError_t hipModuleUnload(hipModule_t loaded) {
    ENTER("");
    REQUIRE((void *)loaded == &module && module);
    module = 0;
    return SUCCESS;
}

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t loaded, const char *name) {
    ENTER(" %s", name);
    REQUIRE((void *)loaded == &module && module);
    is_saxpy = !strcmp(name, "saxpy");
    *function = (hipFunction_t)&is_saxpy;
    return SUCCESS;
}

hipError_t hipMalloc(void **address, size_t size) {
    ENTER(" %zu", size);
    int i = 0;
    while (i < MOST_BUFFERS && buffers[i].bytes) i++;
    REQUIRE(i < MOST_BUFFERS && size);
    buffers[i].bytes = malloc(buffers[i].size = size);
    *address = (void *)((uintptr_t)buffers[i].bytes | DEVICE_BIT);
    return SUCCESS;
}

hipError_t hipFree(void *address) {
    int i = buffer_at(address, 0);
    ENTER(" buffer %d", i);
    REQUIRE(i >= 0);
    free(buffers[i].bytes);
    buffers[i].bytes = NULL;
    return SUCCESS;
}

// HIP 7 made the source a pointer to const.
#if defined(REAL_HEADERS) && HIP_VERSION_MAJOR < 7
hipError_t hipMemcpyHtoD(hipDeviceptr_t to, void *from, size_t size) {
#else
hipError_t hipMemcpyHtoD(hipDeviceptr_t to, const void *from, size_t size) {
#endif
    int i = buffer_at(to, size);
    ENTER(" buffer %d", i);
    REQUIRE(i >= 0);
    memcpy(buffers[i].bytes, from, size);
    return SUCCESS;
}

hipError_t hipMemcpyDtoH(void *to, hipDeviceptr_t from, size_t size) {
    int i = buffer_at(from, size);
    ENTER(" buffer %d", i);
    REQUIRE(i >= 0);
    memcpy(to, buffers[i].bytes, size);
    return SUCCESS;
}

hipError_t hipExtModuleLaunchKernel(hipFunction_t function, uint32_t x, uint32_t y, uint32_t z, uint32_t width,
                                    uint32_t height, uint32_t depth, size_t shared, hipStream_t stream, void **arguments,
                                    void **extra, hipEvent_t start, hipEvent_t stop, uint32_t flags) {
    ENTER(" global %u %u %u, local %u %u %u, shared %zu", x, y, z, width, height, depth, shared);
    REQUIRE((void *)function == &is_saxpy && module && arguments && !stream && !extra && !start && !stop && !flags);
    if (is_saxpy) {
        int from = buffer_at(*(void **)arguments[1], x * sizeof(float));
        int to = buffer_at(*(void **)arguments[2], x * sizeof(float));
        REQUIRE(from >= 0 && to >= 0);
        queued.a = *(float *)arguments[0];
        queued.x = (float *)buffers[from].bytes;
        queued.y = (float *)buffers[to].bytes;
        queued.items = x;
    }
    return SUCCESS;
}

hipError_t hipDeviceSynchronize(void) {
    uint32_t items = queued.items;
    queued.items = 0;
    ENTER("");
    for (uint32_t i = 0; i < items; i++) queued.y[i] += queued.a * queued.x[i];
    return SUCCESS;
}
