//! The control of `.ci/asan`, which has to report it.

fn main() {
    let mut block = std::hint::black_box(vec![0_u8; 8]);
    // This is unsound on purpose: it writes one byte past the block.
    unsafe { block.as_mut_ptr().add(8).write_volatile(1) };
}
