//! Gives the bytes to the readers of Unity's and Godot's files.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| chaselab::fuzzing::open_scene(bytes));
