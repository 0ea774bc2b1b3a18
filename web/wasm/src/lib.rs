//! The checker as a WebAssembly module. It passes text in and out, and `mexcheck::browser` does the rest.
//!
//! An instance serves one request, so nothing is ever freed.

#![cfg(target_family = "wasm")]

use std::sync::Mutex;
use std::time::Duration;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Milliseconds since some fixed moment.
    safe fn now() -> f64;
    /// The page only reads these bytes, and before it returns.
    safe fn emit(pointer: *const u8, length: usize);
}

/// The page writes its request here.
static REQUEST: Mutex<Vec<u8>> = Mutex::new(Vec::new());

fn send(reply: &str) {
    emit(reply.as_ptr(), reply.len());
}

#[unsafe(no_mangle)]
extern "C" fn allocate(length: usize) -> *mut u8 {
    let mut request = REQUEST.lock().expect("there is one thread");
    request.resize(length, 0);
    request.as_mut_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn answer(_pointer: *const u8, length: usize) {
    mexcheck::browser::CLOCK.get_or_init(|| || Duration::from_secs_f64(now() / 1000.0));
    // A panic ends the instance, so this is the last chance to say why.
    std::panic::set_hook(Box::new(|panic| send(&mexcheck::browser::crash(panic))));
    let request = REQUEST.lock().expect("there is one thread");
    mexcheck::browser::answer(&request[..length], &send);
}
