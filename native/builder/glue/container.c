/* What the builder's class ContainerLibrary declares: the limits of the control group that a container sees as its root. */
#include <stdio.h>
#include <unistd.h>

int JVM_ActiveProcessorCount(void);

static long memory_limit = -1, processor_limit = -1;

/* Version 2 writes "max" for no limit, and version 1 a negative or a huge number. */
static int read_numbers(const char *path, long *first, long *second) {
    FILE *file = fopen(path, "re");
    if (!file) {
        return 0;
    }
    int count = fscanf(file, "%ld %ld", first, second);
    fclose(file);
    return count;
}

static long machine_memory(void) {
    return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

/* Returns whether there is a limit. */
int svm_container_initialize(int version) {
    long bytes = -1, quota = -1, period = -1, unused;
    if (read_numbers("/sys/fs/cgroup/memory/memory.limit_in_bytes", &bytes, &unused)) {
        read_numbers("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", &quota, &unused);
        read_numbers("/sys/fs/cgroup/cpu/cpu.cfs_period_us", &period, &unused);
    } else {
        read_numbers("/sys/fs/cgroup/memory.max", &bytes, &unused);
        read_numbers("/sys/fs/cgroup/cpu.max", &quota, &period);
    }
    memory_limit = bytes > 0 && bytes < machine_memory() ? bytes : -1;
    processor_limit = quota > 0 && period > 0 ? (quota + period - 1) / period : -1;
    return memory_limit > 0 || processor_limit > 0;
}

long svm_container_memory_limit_in_bytes(void) {
    return memory_limit;
}

long svm_container_physical_memory(void) {
    return memory_limit > 0 ? memory_limit : machine_memory();
}

int svm_container_active_processor_count(void) {
    int count = JVM_ActiveProcessorCount();
    return processor_limit > 0 && processor_limit < count ? processor_limit : count;
}
