//! The `chaselab` program.

// The desktop's copy for Windows opens no console. `packaging/archive` builds it beside the usual one.
#![cfg_attr(desktop, windows_subsystem = "windows")]

/// The system's gives a frame's meshes back to the kernel, and pays to fault them in again on the next.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    chaselab::main()
}
