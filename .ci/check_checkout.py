"""Checks that the last commit is checked out with the same files on Windows and macOS."""

from __future__ import annotations

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

LINK_MODE = "120000"
ILLEGAL_ON_WINDOWS = re.compile(
    r'[<>:"\\|?*\x00-\x1f]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE
)
SETTINGS_OF_GIT_FOR_WINDOWS = ["--config=core.autocrlf=true", "--config=core.symlinks=false"]


class File(NamedTuple):
    path: str
    mode: str
    content_hash: str


def git(*arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], text=True)


def committed_files() -> list[File]:
    files = []
    for entry in git("ls-tree", "-r", "-z", "--full-tree", "HEAD").split("\0")[:-1]:
        details, path = entry.split("\t", 1)
        mode, _, content_hash = details.split()
        files.append(File(path, mode, content_hash))
    return files


def link_findings(files: list[File]) -> Iterator[str]:
    for file in files:
        if file.mode == LINK_MODE:
            yield f"{file.path}: Windows checks out a symbolic link as a line of text"


def name_findings(files: list[File]) -> Iterator[str]:
    paths = {PurePosixPath(file.path) for file in files}
    folders = {folder for path in paths for folder in path.parents}
    spellings: dict[str, PurePosixPath] = {}
    for path in sorted(paths | folders):
        if ILLEGAL_ON_WINDOWS.search(path.name):
            yield f"{path}: Windows does not allow this name"
        first_spelling = spellings.setdefault(str(path).casefold(), path)
        if first_spelling != path:
            yield f"{path}: only its case tells it from {first_spelling}"


def content_findings(files: list[File]) -> Iterator[str]:
    repository = git("rev-parse", "--show-toplevel").strip()
    with tempfile.TemporaryDirectory() as clone:
        git("clone", "--quiet", *SETTINGS_OF_GIT_FOR_WINDOWS, repository, clone)
        paths = [str(Path(clone, file.path)) for file in files]
        hashes = git("hash-object", "--no-filters", *paths).split()
    for file, checked_out_hash in zip(files, hashes):
        if checked_out_hash != file.content_hash:
            yield f"{file.path}: Git for Windows checks it out with other bytes"


def main() -> int:
    files = committed_files()
    findings = [*link_findings(files), *name_findings(files), *content_findings(files)]
    for finding in findings:
        print(finding)
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main())
