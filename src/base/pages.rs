//! Asks for large memory pages.

/// Look-ups in a large table spend most of their time translating addresses, unless its pages are large too.
/// Call it before the vector's room is first written.
#[allow(unsafe_code)]
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub fn prefer_large<T>(vector: &mut Vec<T>) {
    const LARGE_PAGE: usize = 2 << 20;
    let start = vector.as_mut_ptr().cast::<u8>();
    let bytes = vector.capacity() * size_of::<T>();
    if bytes >= 2 * LARGE_PAGE {
        // SAFETY: the range lies in the vector, and this advice changes no contents.
        #[cfg(target_os = "linux")]
        unsafe {
            let skipped = start.align_offset(LARGE_PAGE);
            libc::madvise(
                start.add(skipped).cast(),
                (bytes - skipped) / LARGE_PAGE * LARGE_PAGE,
                libc::MADV_HUGEPAGE,
            );
        }
    }
}
