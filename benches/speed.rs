//! `cargo bench [GROUP...]`: the figures in `docs/performance.md`.

/// The same as the program's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), chaselab::Error> {
    let names: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    chaselab::benchmarks::run(env!("CARGO_BIN_EXE_chaselab").as_ref(), &names)
}
