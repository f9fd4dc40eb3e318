"""Writes stand-ins for Apple's frameworks, so that Linux can link the program for macOS.

Usage: apple_stubs.py FOLDER. A stand-in only lists the names that its framework has. They are
taken from the crate that declares them, so any other missing name still fails the link.
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
from pathlib import Path

FRAMEWORK_OF_CRATE = {"core-foundation-sys": "CoreFoundation", "security-framework-sys": "Security"}
DECLARATION = re.compile(r"pub (?:fn|static(?: mut)?) (\w+)")
STUB = """--- !tapi-tbd
tbd-version: 4
targets: [ arm64-macos, x86_64-macos ]
install-name: /System/Library/Frameworks/{framework}.framework/Versions/A/{framework}
exports:
  - targets: [ arm64-macos, x86_64-macos ]
    symbols: [ {symbols} ]
...
"""


def crate_folders() -> dict[str, Path]:
    query = ["--locked", "--format-version=1", "--filter-platform=aarch64-apple-darwin"]
    packages = json.loads(subprocess.check_output(["cargo", "metadata", *query]))["packages"]
    return {package["name"]: Path(package["manifest_path"]).parent for package in packages}


def declared_symbols(crate: Path) -> list[str]:
    sources = [file.read_text() for file in crate.glob("src/**/*.rs")]
    return sorted({f"_{name}" for source in sources for name in DECLARATION.findall(source)})


def main() -> None:
    folders = crate_folders()
    for crate, framework in FRAMEWORK_OF_CRATE.items():
        symbols = ", ".join(declared_symbols(folders[crate]))
        stub = Path(sys.argv[1], f"{framework}.framework", f"{framework}.tbd")
        stub.parent.mkdir(parents=True, exist_ok=True)
        stub.write_text(STUB.format(framework=framework, symbols=symbols))


if __name__ == "__main__":
    main()
