//! Telling from a file's name which computers it is for.

/// An operating system, with the kind of processor if the name tells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct System {
    os: Os,
    processor: Option<Processor>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Os {
    Windows,
    Mac,
    Linux,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Processor {
    X86_64,
    Arm64,
}

impl System {
    /// It knows the platform tags of wheels, and the names of Rust's targets.
    pub fn of_file(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let words = Vec::from_iter(name.split(['-', '_', '.']));
        let has_any = |wanted: &[&str]| wanted.iter().any(|word| words.contains(word));
        let os = if has_any(&["windows", "win", "exe", "msi"]) {
            Os::Windows
        } else if has_any(&["darwin", "macos", "macosx", "dmg"]) {
            Os::Mac
        } else if name.contains("linux") {
            Os::Linux
        } else {
            return None;
        };
        let processor = if has_any(&["aarch64", "arm64"]) {
            Some(Processor::Arm64)
        } else if has_any(&["amd64", "x64"]) || name.contains("x86_64") {
            Some(Processor::X86_64)
        } else {
            None
        };
        Some(Self { os, processor })
    }

    /// The words by which the owner of such a computer knows it.
    pub fn title(self) -> &'static str {
        match (self.os, self.processor) {
            (Os::Windows, None) => "Windows",
            (Os::Windows, Some(Processor::X86_64)) => "Windows on Intel or AMD",
            (Os::Windows, Some(Processor::Arm64)) => "Windows on Arm",
            (Os::Mac, None) => "macOS",
            (Os::Mac, Some(Processor::X86_64)) => "macOS on Intel",
            (Os::Mac, Some(Processor::Arm64)) => "macOS on Apple silicon",
            (Os::Linux, None) => "Linux",
            (Os::Linux, Some(Processor::X86_64)) => "Linux on Intel or AMD",
            (Os::Linux, Some(Processor::Arm64)) => "Linux on Arm",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_names_of_wheels_and_archives_tell_their_system() {
        let cases = [
            ("botyard-0.1.0-py3-none-win_amd64.whl", "Windows on Intel or AMD"),
            ("botyard-0.1.0-py3-none-macosx_11_0_arm64.whl", "macOS on Apple silicon"),
            ("botyard-0.1.0-py3-none-manylinux_2_28_x86_64.whl", "Linux on Intel or AMD"),
            ("botyard-0.1.0-x86_64-pc-windows-msvc.zip", "Windows on Intel or AMD"),
            ("botyard-0.1.0-x86_64-apple-darwin.tar.gz", "macOS on Intel"),
            ("botyard-0.1.0-aarch64-unknown-linux-gnu.tar.gz", "Linux on Arm"),
            ("Botyard.EXE", "Windows"),
        ];
        for (name, title) in cases {
            assert_eq!(System::of_file(name).map(System::title), Some(title), "{name}");
        }
    }

    #[test]
    fn another_file_is_for_no_system() {
        assert_eq!(System::of_file("winter-slides.pdf"), None);
        assert_eq!(System::of_file("helpers-1.0-py3-none-any.whl"), None);
    }
}
