"""Checks that the commands in the docs mean the same in PowerShell, cmd, zsh and bash.

A block marked `sh` is for all of them, and so is a `botyard` command within a sentence. A block
marked `bash`, `powershell` or `bat` is for one shell, and the text around it must say so.
"""

from __future__ import annotations

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ANYWHERE = {
    r"[$%`]": "each shell expands $, % and ` in its own way",
    r"\\": "only zsh and bash take \\ as an escape; write paths with /, and a command on one line",
    r"!": "zsh and bash look in their history for !",
    r"^(\w+=|export |set |source )": "each shell sets variables in its own way",
    r"^(python3|curl|printf|cat|ls|rm|sudo|\./\S+)( |$)": "not every system has this program",
}
OUTSIDE_QUOTES = {
    r"'": "cmd knows only double quotes",
    r"#": "cmd has no # comments, and neither has zsh at its prompt",
    r"[&;|]": "the shells join commands in different ways; give each its own line",
    r"[<>]": "Windows PowerShell has no <, and its > writes UTF-16",
    r"(^| )~": "cmd does not expand ~",
    r"[?\[\]{}(),^]|(^| )@": "a shell takes this sign for its own; put the word in double quotes",
}
FENCED_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
INDENTED_BLOCK = re.compile(r"(?<=\n\n)    (\S.*)")
IN_A_SENTENCE = re.compile(r"`((?:botyard|\w+=\S+ cargo) [^`\n]*)`")
# These stand for what the reader chooses, as in `botyard host GAME [BOT…]`, or the site fills in.
PLACEHOLDER = re.compile(r"\[[A-Z…]+\]|\{(game|server)\}")


def pages() -> list[Path]:
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "*.md"]
    return [Path(name) for name in subprocess.check_output(command, text=True).splitlines()]


def commands_in(page: str) -> Iterator[str]:
    for language, block in FENCED_BLOCK.findall(page):
        if language == "sh":
            yield from block.splitlines()
    prose = FENCED_BLOCK.sub("", page)
    yield from INDENTED_BLOCK.findall(prose)
    yield from IN_A_SENTENCE.findall(prose)


def problems_of(command: str) -> Iterator[str]:
    command = PLACEHOLDER.sub("WORD", command)
    unquoted = re.sub(r'"[^"]*"', "WORD", command)
    for text, rules in [(command, ANYWHERE), (unquoted, OUTSIDE_QUOTES)]:
        for pattern, problem in rules.items():
            if re.search(pattern, text):
                yield problem


def main() -> int:
    findings = [
        f"{page}: {command}\n    {problem}"
        for page in pages()
        for command in commands_in(page.read_text())
        for problem in problems_of(command)
    ]
    for finding in findings:
        print(finding)
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main())
