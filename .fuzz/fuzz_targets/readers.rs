//! Gives the same bytes to the stage, preset, condition and trace readers.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| chaselab::fuzzing::read(bytes));
