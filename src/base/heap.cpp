#include "base/heap.h"

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace keepstone {

void share_heap_between_threads() {
#ifdef __GLIBC__
  mallopt(M_ARENA_MAX, 2);
#endif
}

void return_freed_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace keepstone
