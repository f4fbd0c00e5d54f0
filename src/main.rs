//! The `vfxbake` command.

use std::process::ExitCode;

#[expect(unsafe_code, reason = "Mesa reads this setting from the environment alone")]
fn main() -> ExitCode {
    // Without a desktop, Mesa's device-selection layer prints an error on good runs.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread has started.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    vfxbake::cli::run()
}
