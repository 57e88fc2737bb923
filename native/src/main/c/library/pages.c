/* Asks for huge pages for the Java heap. Most of a short command's time would otherwise go to faults on fresh pages. */
#define _GNU_SOURCE
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

void *__real_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset);

/* The linker sends the runtime's calls of mmap here. Each chunk of its heap is one huge page, at a place that it reserved. */
void *__wrap_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
    void *pages = __real_mmap(address, size, protection, flags, file, offset);
    if (pages == address && size >= HUGE_PAGE_BYTES && (protection & PROT_WRITE) && (flags & MAP_ANONYMOUS)) {
        madvise(pages, size, MADV_HUGEPAGE);
    }
    return pages;
}
