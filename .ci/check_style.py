"""Checks the rules of style that no linter knows, in all Rust and JavaScript.

Usage: check_style.py [FOLDER...]. Only findings within these folders are shown.
"""

from __future__ import annotations

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

MAX_COLUMNS = 100
FORBIDDEN = {
    r"\.filter\(\|_\|": "use `if` for a condition",
    r"let \(.*,.*\) = Default::default\(\)": "give each binding its own statement",
}
COMMENT_OR_STRING = re.compile(r"""//[^\n]*|r(#*)".*?"\1|'\\?.'|"(?:\\.|[^"\\])*\"""", re.DOTALL)
USE = re.compile(r"(pub(?:\([^)]*\))? )?use ([^;]+);")
INNER_PATH = re.compile(r"(?<![\w:$])((?:\w+::)+\w+)")

Module = tuple[str, ...]
Imports = dict[Path, set[Path]]


def source_files() -> list[Path]:
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    listing = subprocess.check_output([*command, "*.rs", "*.js", "*.mjs", "*.ts"], text=True)
    return [Path(name) for name in listing.splitlines() if Path(name).exists()]


def line_findings(file: Path) -> Iterator[str]:
    for number, line in enumerate(file.read_text().splitlines(), start=1):
        if len(line) > MAX_COLUMNS:
            yield f"{file}:{number}: the line is over {MAX_COLUMNS} columns"
        for pattern, advice in FORBIDDEN.items():
            if re.search(pattern, line):
                yield f"{file}:{number}: {advice}"


def expand(tree: str) -> list[str]:
    """Turns `a::{b, c::{d}}` into `a::b` and `a::c::d`."""
    group = re.search(r"([\w:]*)\{([^{}]*)\}", tree)
    if group is None:
        return [path.strip() for path in tree.split(",") if path.strip()]
    paths = ",".join(group[1] + path for path in expand(group[2]))
    return expand(tree[: group.start()] + paths + tree[group.end() :])


class Crate:
    """The modules of one Rust crate, with what each of them re-exports."""

    def __init__(self, root: Path, files: list[Path]) -> None:
        self.files: dict[Module, Path] = {}
        self.code: dict[Module, str] = {}
        for file in files:
            module = file.relative_to(root.parent).with_suffix("").parts
            if file == root or file.name == "mod.rs":
                module = module[:-1]
            self.files[module] = file
            without_tests = file.read_text().split("#[cfg(test)]\nmod tests {")[0]
            self.code[module] = COMMENT_OR_STRING.sub("", without_tests)

    def imported_as(self, module: Module, name: str) -> str | None:
        for _, tree in USE.findall(self.code[module]):
            for path in expand(tree):
                if re.split(r"::| as ", path)[-1] == name:
                    return path.split(" as ")[0]
        return None

    def defining_module(self, module: Module, path: str) -> Module | None:
        """The module that defines what `path` names; `None` if that is in another crate."""
        for position, name in enumerate(path.split(" as ")[0].split("::")):
            if name == "crate":
                module = ()
            elif name == "super":
                module = module[:-1]
            elif (*module, name) in self.files:
                module = (*module, name)
            elif name != "self":
                # A kit gets some of its modules only when it is written out.
                if position == 0 or f"mod {name};" in self.code[module]:
                    return None
                origin = self.imported_as(module, name)
                return module if origin is None else self.defining_module(module, origin)
        return module

    def imports(self) -> Imports:
        imports: Imports = {}
        for module, code in self.code.items():
            paths = INNER_PATH.findall(USE.sub("", code))
            for visibility, tree in USE.findall(code):
                if not visibility:
                    paths += expand(tree)
            targets = {self.defining_module(module, path) for path in paths} - {module}
            imports[self.files[module]] = {self.files[to] for to in targets if to is not None}
        return imports


def rust_imports(files: list[Path]) -> Imports:
    imports: Imports = {}
    for root in files:
        is_binary_of_library = root.name == "main.rs" and root.with_name("lib.rs").exists()
        if root.name in ("lib.rs", "main.rs") and not is_binary_of_library:
            own = [file for file in files if file.suffix == ".rs" and root.parent in file.parents]
            imports.update(Crate(root, own).imports())
    return imports


def javascript_imports(files: list[Path]) -> Imports:
    imports: Imports = {}
    for file in files:
        if file.suffix != ".rs":
            names = re.findall(r'(?:from |import\()"(?:\./|botyard/)([^"]+)"', file.read_text())
            imports[file] = {file.with_name(name) for name in names if "/" not in name} - {file}
    return imports


def shortest_cycle(start: Path, imports: Imports) -> list[Path] | None:
    routes = [[start]]
    seen: set[Path] = set()
    for route in routes:
        for target in sorted(imports.get(route[-1], set()) - seen):
            if target == start:
                return route
            seen.add(target)
            routes.append([*route, target])
    return None


def cycle_findings(imports: Imports) -> Iterator[str]:
    reported: set[frozenset[Path]] = set()
    for start in imports:
        cycle = shortest_cycle(start, imports)
        if cycle is not None and frozenset(cycle) not in reported:
            reported.add(frozenset(cycle))
            yield " -> ".join(map(str, cycle)) + ": these files import each other in a circle"


def main() -> int:
    files = source_files()
    findings = [finding for file in files for finding in line_findings(file)]
    findings += cycle_findings(rust_imports(files) | javascript_imports(files))
    folders = tuple(sys.argv[1:]) or ("",)
    findings = [finding for finding in findings if finding.startswith(folders)]
    for finding in findings:
        print(finding)
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main())
