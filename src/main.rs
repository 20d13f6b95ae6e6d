//! The `chaselab` program.

/// The system's gives a frame's meshes back to the kernel, and pays to fault them in again on the next.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    chaselab::main()
}
