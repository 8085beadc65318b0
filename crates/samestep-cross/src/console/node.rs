//! Arguments and output, from `launch.mjs`: on `wasm32-unknown-unknown` the standard library has neither.

#![expect(unsafe_code, reason = "calls to JavaScript")]

#[link(wasm_import_module = "launcher")]
unsafe extern "C" {
    /// Writes at most `capacity` bytes of the arguments, joined by spaces, and returns how many it wrote.
    fn read_arguments(buffer: *mut u8, capacity: usize) -> usize;
    fn write_line(text: *const u8, length: usize, is_error: bool);
}

/// Makes panics visible, and returns the arguments.
pub fn start() -> Vec<String> {
    std::panic::set_hook(Box::new(|panic| complain(&panic.to_string())));
    let mut buffer = [0; 1024];
    // SAFETY: it writes only within the buffer.
    let length = unsafe { read_arguments(buffer.as_mut_ptr(), buffer.len()) };
    String::from_utf8_lossy(&buffer[..length]).split_whitespace().map(String::from).collect()
}

pub fn print(line: &str) {
    write(line, false);
}

pub fn complain(line: &str) {
    write(line, true);
}

fn write(line: &str, is_error: bool) {
    // SAFETY: it only reads the line, and keeps no pointer.
    unsafe { write_line(line.as_ptr(), line.len(), is_error) }
}
