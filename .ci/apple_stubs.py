"""Writes stand-ins for Apple's libraries, so that Linux can link the program for macOS.

Usage: apple_stubs.py FOLDER. A stand-in only lists the names that its library has. They are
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
install-name: {installed_path}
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


def write_stub(file: Path, installed_path: str, symbols: list[str]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(STUB.format(installed_path=installed_path, symbols=", ".join(symbols)))


def write_framework(folder: Path, name: str, symbols: list[str]) -> None:
    path = f"{name}.framework/{name}"
    write_stub(folder / f"{path}.tbd", f"/System/Library/Frameworks/{path}", symbols)


def main() -> None:
    folder = Path(sys.argv[1])
    crates = crate_folders()
    for crate, framework in FRAMEWORK_OF_CRATE.items():
        write_framework(folder, framework, declared_symbols(crates[crate]))
    # The crate that handles Ctrl-C asks for these two, and uses nothing of them.
    write_framework(folder, "Foundation", [])
    write_stub(folder / "libobjc.tbd", "/usr/lib/libobjc.A.dylib", [])


if __name__ == "__main__":
    main()
