//! The `chaselab` program.

fn main() -> std::process::ExitCode {
    chaselab::main()
}
