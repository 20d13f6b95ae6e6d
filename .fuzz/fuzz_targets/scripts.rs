//! Gives the bytes to the translator, as C# or as GDScript.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| chaselab::fuzzing::translate(bytes));
