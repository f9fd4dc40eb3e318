//! A zip file that is accepted stays inside its folder, and can be packed again.
#![no_main]

use std::path::{Component, Path};

use botyard_bots::archive::{Archive, Capacity};

libfuzzer_sys::fuzz_target!(|zip: &[u8]| {
    let capacity = Capacity { entries: 100, bytes: 1 << 20 };
    let Ok(archive) = Archive::from_zip(zip, capacity) else { return };
    let mut parts = archive.0.keys().flat_map(|path| Path::new(path).components());
    assert!(parts.all(|part| matches!(part, Component::Normal(_))));
    archive.to_zip();
});
