#pragma once

// glibc's allocator keeps what a long-lived program has freed. Elsewhere these do nothing.

namespace keepstone {

/// Call before starting many threads, each of which would otherwise keep the memory that it once
/// used.
void share_heap_between_threads();

/// Gives freed pages back to the system, including those between blocks that are still in use.
void return_freed_memory();

}  // namespace keepstone
