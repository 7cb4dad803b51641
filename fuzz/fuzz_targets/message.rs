//! The input is a byte that chooses between a player and a spectator, and then network messages.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((role, messages)) = bytes.split_first() {
        sidespin::fuzzing::receive(messages, role % 2 == 1);
    }
});
