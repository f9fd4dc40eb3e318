//! Starter kits: the files of a small bot, with what it takes to run them.

/// Files with their text, by their paths in the bot's folder.
pub type KitFiles = &'static [(&'static str, &'static str)];

/// A starter bot in one language, which `botyard new` writes.
pub struct Kit {
    pub language: &'static str,
    /// The file that speaks the protocol, the strategy's, and any others. They call it `my-bot`.
    pub files: KitFiles,
    /// The files that the language needs, whatever the game.
    pub support: KitFiles,
    /// The lines of `bot.toml` that say how to start it.
    pub commands: &'static str,
    /// The commands that join a host, one a line, when they are run in the bot's folder.
    pub join: &'static str,
    /// Those for PowerShell and `cmd`, if they are others.
    pub join_on_windows: Option<&'static str>,
}

impl Kit {
    pub fn protocol_file(&self) -> &'static str {
        self.files[0].0
    }

    pub fn strategy_file(&self) -> &'static str {
        self.files[1].0
    }

    /// The extension of its files, such as `py`, which names the language too.
    pub fn extension(&self) -> &'static str {
        self.protocol_file().rsplit('.').next().unwrap_or_default().trim_start_matches('m')
    }

    pub const fn python(files: KitFiles) -> Self {
        Self {
            language: "python",
            files,
            support: &[(".gitignore", "__pycache__/\n")],
            commands: r#"run = "python3 main.py""#,
            join: "python3 main.py HOST:PORT",
            join_on_windows: Some("py main.py HOST:PORT"),
        }
    }

    pub const fn javascript(files: KitFiles) -> Self {
        Self {
            language: "javascript",
            files,
            support: &[],
            commands: r#"run = "node main.mjs""#,
            join: "node main.mjs HOST:PORT",
            join_on_windows: None,
        }
    }

    pub const fn java(files: KitFiles) -> Self {
        Self {
            language: "java",
            files,
            support: &[("Json.java", include_str!("../kits/Json.java")), (".gitignore", "out/\n")],
            commands: "build = \"javac -encoding UTF-8 -d out Main.java\"\n\
                run = \"java -cp out Main\"",
            join: "javac -encoding UTF-8 -d out Main.java\njava -cp out Main HOST:PORT",
            join_on_windows: None,
        }
    }

    pub const fn rust(files: KitFiles) -> Self {
        Self {
            language: "rust",
            files,
            // A package may hold no second Cargo.toml, so it has another name here.
            support: &[
                ("src/json.rs", include_str!("../kits/json.rs")),
                ("Cargo.toml", include_str!("../kits/manifest.toml")),
                (".gitignore", "target/\n"),
            ],
            commands: "build = \"cargo build --release --target-dir target\"\n\
                run = \"target/release/bot\"",
            join: "cargo run --release -- HOST:PORT",
            join_on_windows: None,
        }
    }

    pub const fn cpp(files: KitFiles) -> Self {
        Self {
            language: "cpp",
            files,
            support: &[
                ("json.hpp", include_str!("../kits/json.hpp")),
                ("socket.hpp", include_str!("../kits/socket.hpp")),
                ("system.hpp", include_str!("../kits/system.hpp")),
                (".gitignore", "/bot\n/bot.exe\n"),
            ],
            commands: "build = \"g++ -std=c++17 -O2 -Wall -o bot main.cpp\"\nrun = \"./bot\"",
            join: "g++ -std=c++17 -O2 -Wall -o bot main.cpp\n./bot HOST:PORT",
            join_on_windows: Some("g++ -std=c++17 -O2 -Wall -o bot main.cpp\n.\\bot HOST:PORT"),
        }
    }

    pub const fn go(files: KitFiles) -> Self {
        Self {
            language: "go",
            files,
            support: &[("go.mod", "module bot\n\ngo 1.19\n"), (".gitignore", "/bot\n/bot.exe\n")],
            // Go would ask git for the revision, and fail if git refuses the folder. It names
            // the program after the module, and adds `.exe` on Windows.
            commands: "build = \"go build -buildvcs=false .\"\nrun = \"./bot\"",
            join: "go run . HOST:PORT",
            join_on_windows: None,
        }
    }
}

/// The kits of a game whose bots are programs, from the `kits` folder of its crate.
#[macro_export]
macro_rules! program_kits {
    ($java_strategy:literal) => {
        &[
            $crate::Kit::python($crate::kit_files!("python", "", ["main.py", "strategy.py"])),
            $crate::Kit::javascript($crate::kit_files!(
                "javascript",
                "",
                ["main.mjs", "strategy.mjs"]
            )),
            $crate::Kit::java($crate::kit_files!("java", "", ["Main.java", $java_strategy])),
            $crate::Kit::rust($crate::kit_files!("rust", "src/", ["main.rs", "strategy.rs"])),
            $crate::Kit::cpp($crate::kit_files!("cpp", "", ["main.cpp", "strategy.hpp"])),
            $crate::Kit::go($crate::kit_files!("go", "", ["main.go", "strategy.go"])),
        ]
    };
}

/// A kit's files, from the folder `kits/LANGUAGE` of the calling crate.
#[macro_export]
macro_rules! kit_files {
    ($language:literal, $within:literal, [$($name:literal),*]) => {
        &[$((
            concat!($within, $name),
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/kits/", $language, "/", $name)),
        )),*]
    };
}
