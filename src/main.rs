use std::alloc::{Layout, alloc, dealloc, handle_alloc_error, realloc};
use std::ffi::c_void;

// Chosen here, so that a program which uses the library keeps its own.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // SAFETY: GMP has allocated nothing yet, and no other thread is running.
    unsafe { gmp_mpfr_sys::gmp::set_memory_functions(Some(allocate), Some(reallocate), Some(free)) };
    cons::run_command()
}

fn layout(size: usize) -> Layout {
    Layout::from_size_align(size.max(1), 8).expect("GMP limits its sizes")
}

fn unless_null(block: *mut u8, size: usize) -> *mut c_void {
    if block.is_null() { handle_alloc_error(layout(size)) } else { block.cast() }
}

extern "C" fn allocate(size: usize) -> *mut c_void {
    // SAFETY: the layout is not empty.
    unless_null(unsafe { alloc(layout(size)) }, size)
}

unsafe extern "C" fn reallocate(block: *mut c_void, old: usize, new: usize) -> *mut c_void {
    // SAFETY: GMP passes a block of ours, with its size.
    unless_null(unsafe { realloc(block.cast(), layout(old), new.max(1)) }, new)
}

unsafe extern "C" fn free(block: *mut c_void, size: usize) {
    // SAFETY: as above.
    unsafe { dealloc(block.cast(), layout(size)) }
}
