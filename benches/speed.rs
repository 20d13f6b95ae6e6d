//! `cargo bench`: the figures in `docs/performance.md`.

fn main() -> Result<(), chaselab::Error> {
    chaselab::benchmarks::run(env!("CARGO_BIN_EXE_chaselab").as_ref())
}
