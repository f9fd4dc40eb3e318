"""Uses a release as a student would, on the system that it was built for.

Usage: try_release.py FOLDER. The folder holds what scripts/release has made for this system.
"""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
import venv
from pathlib import Path

PATIENCE_SECONDS = 120
POLL_SECONDS = 0.01
WITHOUT_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def expect(condition: object, problem: str) -> None:
    if not condition:
        sys.exit(problem)


def checked_file(folder: Path, *patterns: str) -> Path:
    files = [file for pattern in patterns for file in folder.glob(pattern)]
    expect(len(files) == 1, f"{folder} must have one {' or '.join(patterns)}, and has {len(files)}")
    stated = Path(f"{files[0]}.sha256").read_text().split()
    actual = [hashlib.sha256(files[0].read_bytes()).hexdigest(), files[0].name]
    expect(stated == actual, f"the checksum of {files[0]} is wrong")
    return files[0]


def program_in(folder: Path, name: str) -> str:
    program = folder / (f"{name}.exe" if sys.platform == "win32" else name)
    expect(program.is_file(), f"{program} is missing")
    return str(program)


def fetch(url: str) -> bytes:
    with WITHOUT_PROXY.open(url, timeout=PATIENCE_SECONDS) as response:
        return bytes(response.read())


def viewer_url(match: subprocess.Popen[str]) -> str:
    assert match.stderr is not None
    output = ""
    for line in match.stderr:
        if "watch at " in line:
            return line.split("watch at ")[1].strip()
        output += line
    sys.exit(f"no viewer was opened:\n{output}")


def watch_a_match(botyard: str) -> None:
    """Asks the viewer's server for what a browser would, until the match has ended."""
    command = [botyard, "play", "ants", "greedy", "random", "--seed=1", "--watch", "--no-open"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as match:
        try:
            url = viewer_url(match)
            expect(b"<canvas" in fetch(url), "the viewer's page has no board")
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not (json.loads(fetch(f"{url}matches/1/timeline")) or {}).get("ending"):
                expect(time.monotonic() < deadline, "the match did not end")
                time.sleep(POLL_SECONDS)
            expect(json.loads(fetch(f"{url}matches/1/scenes/0")), "the viewer has no frames")
        finally:
            match.kill()


def try_wheel(wheel: Path) -> bytes:
    """Gives the program that was installed."""
    venv.create("environment", with_pip=True)
    scripts = Path("environment", "Scripts" if sys.platform == "win32" else "bin").resolve()
    began = time.monotonic()
    install = ["install", "--quiet", "--no-index", "--disable-pip-version-check", str(wheel)]
    subprocess.run([program_in(scripts, "pip"), *install], check=True)
    installed = time.monotonic()
    botyard = program_in(scripts, "botyard")
    watch_a_match(botyard)
    watched = time.monotonic()
    print(f"installed in {installed - began:.2f} s, and watched in {watched - installed:.2f} s")
    return Path(botyard).read_bytes()


def try_archive(archive: Path) -> bytes:
    """Gives the program that was unpacked."""
    shutil.unpack_archive(archive, "unpacked")
    [folder] = Path("unpacked").resolve().iterdir()
    for name in ["README.md", "LICENSE", "LICENSE-LIBRARIES.txt", "docs/tutorial.md"]:
        expect((folder / name).is_file(), f"the archive lacks {name}")
    botyard = program_in(folder, "botyard")
    for game, language in [("ants", "python"), ("empire", "python"), ("ao-effect", "lua")]:
        subprocess.run([botyard, "new", game, game, "--lang", language], check=True)
        subprocess.run([botyard, "check", game, game], check=True)
    return Path(botyard).read_bytes()


def main() -> None:
    folder = Path(sys.argv[1]).resolve()
    wheel = checked_file(folder, "*.whl")
    archive = checked_file(folder, "*.tar.gz", "*.zip")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = os.environ["XDG_DATA_HOME"] = scratch
        os.chdir(scratch)
        try:
            expect(try_wheel(wheel) == try_archive(archive), "the two programs differ")
        finally:
            # Windows cannot remove the folder that a program is in.
            os.chdir(folder)


if __name__ == "__main__":
    main()
