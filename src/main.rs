fn main() -> std::process::ExitCode {
    hcp_identity::main()
}

/// Before `main`, Rust's runtime puts /dev/null in place of a closed stdout, and the manifests would vanish with
/// exit status 0. Only code that the loader runs earlier can tell the two apart.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the section only lists a safe function for the loader to call")]
#[unsafe(link_section = ".init_array")]
#[used]
static REFUSE_CLOSED_STDOUT: extern "C" fn() = {
    extern "C" fn check() {
        use rustix::fs::{OFlags, fcntl_getfl};
        use std::io::{Write, stderr, stdout};

        if !fcntl_getfl(stdout()).is_ok_and(|flags| flags.intersects(OFlags::WRONLY | OFlags::RDWR)) {
            let _ = writeln!(stderr(), "hcp-identity: cannot write the output: standard output is closed");
            std::process::exit(2);
        }
    }
    check
};
