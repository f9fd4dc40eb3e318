//! A log becomes harmless text, and drawings that read back as they were.
#![no_main]

use botyard_core::draw::split;

libfuzzer_sys::fuzz_target!(|log: &str| {
    let (text, drawings) = split(log);
    assert!(!text.contains(|character: char| character.is_control() && character != '\n'));
    for drawing in drawings {
        assert_eq!(split(&drawing.to_string()).1, [drawing]);
    }
});
