//! Does one job on samestep as WebAssembly, for `time-wasm.mjs`.

/// On `wasm32-unknown-unknown` the standard library has no input or output, so both go byte by byte through JavaScript.
#[cfg(target_family = "wasm")]
#[expect(unsafe_code, reason = "`time-wasm.mjs` gives these functions")]
fn main() -> std::process::ExitCode {
    use std::process::ExitCode;

    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        /// The next byte of the job, or -1 after the last.
        safe fn read() -> i32;
        safe fn write(byte: u8);
    }

    let job: Vec<_> = std::iter::from_fn(|| u8::try_from(read()).ok()).collect();
    let (text, status) = match samestep_bench::measure::serve::<samestep::World>(&String::from_utf8_lossy(&job)) {
        Ok(figures) => (figures, ExitCode::SUCCESS),
        Err(error) => (format!("{error:#}\n"), ExitCode::FAILURE),
    };
    text.bytes().for_each(|byte| write(byte));
    status
}

#[cfg(not(target_family = "wasm"))]
fn main() -> anyhow::Result<()> {
    anyhow::bail!("this program runs only as WebAssembly: see `samestep-bench levels --wasm`")
}
