/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for madvise */
#define _DEFAULT_SOURCE

#include <sys/mman.h>

#include "base/alloc.h"

void *ev_alloc_pages(size_t size)
{
    void *memory;
    if (size < EV_HUGE_PAGE)
        return ev_realloc(NULL, size);
    if (posix_memalign(&memory, EV_HUGE_PAGE, size) != 0)
        ev_out_of_memory();
#if defined(__linux__) && defined(MADV_HUGEPAGE)
    madvise(memory, size, MADV_HUGEPAGE);
#endif
    return memory;
}
