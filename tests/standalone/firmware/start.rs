// What both programs do with their `read` and `write`.

#[unsafe(no_mangle)]
extern "C" fn _start() {
    use core::hint::black_box;
    if let Some(message) = read(black_box(&[0; 8][..])) {
        black_box(write(black_box(&message), black_box(&mut [0; 8][..])));
    }
}

#[panic_handler]
fn halt(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}
