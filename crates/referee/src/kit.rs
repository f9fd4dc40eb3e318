//! Starter kits: the files of a small bot, with what it takes to run them.

/// By their paths in the bot's folder.
pub type Files = &'static [(&'static str, &'static str)];

pub struct Kit {
    pub language: &'static str,
    /// The protocol's first, and the strategy's second. They call the bot `my-bot`.
    pub files: Files,
    /// Those that the language needs, whatever the game.
    pub support: Files,
    /// The lines of `bot.toml` that say how to start it.
    pub commands: &'static str,
    /// Run in its folder, this joins a host.
    pub join: &'static str,
}

impl Kit {
    /// Such as `py`, which names the language too.
    pub fn extension(&self) -> &'static str {
        self.files[0].0.rsplit('.').next().unwrap_or_default().trim_start_matches('m')
    }

    pub const fn python(files: Files) -> Self {
        let (commands, join) = (r#"run = "python3 main.py""#, "python3 main.py HOST:PORT");
        Self {
            language: "python",
            files,
            support: &[(".gitignore", "__pycache__/\n")],
            commands,
            join,
        }
    }

    pub const fn javascript(files: Files) -> Self {
        let (commands, join) = (r#"run = "node main.mjs""#, "node main.mjs HOST:PORT");
        Self { language: "javascript", files, support: &[], commands, join }
    }

    pub const fn java(files: Files) -> Self {
        Self {
            language: "java",
            files,
            support: &[("Json.java", include_str!("../kits/Json.java")), (".gitignore", "out/\n")],
            commands: "build = \"javac -encoding UTF-8 -d out Main.java\"\nrun = \"java -cp out Main\"",
            join: "javac -encoding UTF-8 -d out Main.java && java -cp out Main HOST:PORT",
        }
    }

    pub const fn rust(files: Files) -> Self {
        Self {
            language: "rust",
            files,
            // A package may hold no second Cargo.toml, so it has another name here.
            support: &[
                ("src/json.rs", include_str!("../kits/json.rs")),
                ("Cargo.toml", include_str!("../kits/manifest.toml")),
                (".gitignore", "target/\n"),
            ],
            commands: "build = \"cargo build --release --target-dir target\"\nrun = \"target/release/bot\"",
            join: "cargo run --release -- HOST:PORT",
        }
    }

    pub const fn cpp(files: Files) -> Self {
        Self {
            language: "cpp",
            files,
            support: &[
                ("json.hpp", include_str!("../kits/json.hpp")),
                ("socket.hpp", include_str!("../kits/socket.hpp")),
                (".gitignore", "/bot\n"),
            ],
            commands: "build = \"g++ -std=c++17 -O2 -Wall -o bot main.cpp\"\nrun = \"./bot\"",
            join: "g++ -std=c++17 -O2 -Wall -o bot main.cpp && ./bot HOST:PORT",
        }
    }

    pub const fn go(files: Files) -> Self {
        Self {
            language: "go",
            files,
            support: &[("go.mod", "module bot\n\ngo 1.19\n"), (".gitignore", "/bot\n")],
            // Go would ask git for the revision, and fail if git refuses the folder.
            commands: "build = \"go build -buildvcs=false -o bot .\"\nrun = \"./bot\"",
            join: "go run . HOST:PORT",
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

#[macro_export]
macro_rules! kit_files {
    ($language:literal, $within:literal, [$($name:literal),*]) => {
        &[$((concat!($within, $name), include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/kits/", $language, "/", $name)))),*]
    };
}
