//! Which configuration files a sandbox shows, and which it hides because they may hold passwords.

use std::fs;
use std::path::{Path, PathBuf};

/// What toolchains need from `/etc`. A version may follow the name, as in `java-17-openjdk`.
const VERSIONED: [&str; 13] = [
    "clang", "erlang", "ghc", "gradle", "groovy", "java", "julia", "lua", "mono", "perl", "pypy",
    "python", "scala",
];
/// What else programs need from `/etc`. Maven's `settings.xml` and TLS keys are left out.
const EXACT: [&str; 30] = [
    "R",
    "alternatives",
    "crypto-policies",
    "dotnet",
    "fonts",
    "fpc.cfg",
    "hosts",
    "ld.so.cache",
    "ld.so.conf",
    "ld.so.conf.d",
    "localtime",
    "m2.conf",
    "matplotlibrc",
    "maven/logging",
    "maven/m2.conf",
    "mime.types",
    "nsswitch.conf",
    "ocamlfind.conf",
    "os-release",
    "php",
    "php.d",
    "php.ini",
    "pki/ca-trust",
    "pki/java",
    "protocols",
    "services",
    "ssl/certs/ca-certificates.crt",
    "ssl/certs/java",
    "ssl/openssl.cnf",
    "timezone",
];

/// Where installations keep logins for registries, each with the text of a file that has none.
const PRIVATE: [(&str, &str); 9] = [
    (".condarc", ""),
    (".git", ""),
    ("conda-meta", ""),
    ("condarc", ""),
    ("conf/settings.xml", "<settings/>\n"),
    // .NET's store of certificates and their keys.
    ("corefx", ""),
    ("etc/conda", ""),
    ("etc/npmrc", ""),
    ("pip.conf", ""),
];

/// Gives the files and folders of `/etc` to show. Some may not exist.
pub fn in_etc() -> Vec<PathBuf> {
    let etc = Path::new("/etc");
    let mut paths = Vec::from_iter(EXACT.map(|name| etc.join(name)));
    for entry in fs::read_dir(etc).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        let stem = name.split(|character: char| !character.is_ascii_alphabetic()).next();
        if stem.is_some_and(|stem| VERSIONED.contains(&stem)) {
            paths.push(entry.path());
        }
    }
    paths
}

/// Finds an installation's private paths, each with the text to show in a file's place.
pub fn private_in(root: &Path) -> impl Iterator<Item = (PathBuf, &'static str)> {
    PRIVATE.iter().filter_map(|&(name, text)| {
        let path = root.join(name).canonicalize().ok()?;
        Some((path, text))
    })
}
