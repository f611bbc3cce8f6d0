//! Keeping the C library's allocator small.

/// Makes glibc give large blocks back as soon as they are freed, and share one arena among threads.
/// Left alone, it keeps tens of megabytes after one big file.
pub fn return_freed_memory() {
    #[cfg(target_env = "gnu")]
    // SAFETY: `mallopt` takes plain numbers, and no other thread is running yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 128 * 1024);
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}
