//! Allocates large arrays in huge pages, where the system has them. A page fault for every 4 KiB of an atlas page costs
//! more than filling it.

use bytemuck::Zeroable;

pub(crate) fn zeroed<T: Zeroable>(count: usize) -> Vec<T> {
    let array = bytemuck::zeroed_vec(count);
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(&array);
    array
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "a system call")]
fn ask_for_huge_pages<T>(array: &[T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = array.as_ptr().cast::<libc::c_void>().cast_mut();
    let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
    let length = size_of_val(array).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range is within the array, and this advice changes no byte of it. If it fails, pages stay small.
        unsafe { libc::madvise(start.byte_add(skipped), length, libc::MADV_HUGEPAGE) };
    }
}
