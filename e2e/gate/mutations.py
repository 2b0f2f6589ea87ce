"""Changes or deletes one value, line or file at a time. If that loses a key or a cluster, the gate has to stop it.

usage: mutations.py FOLDER [--seed N] [--count N]

FOLDER has a Git repository for each layout of deployers.py.
"""

import argparse
import json
import random
import re
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import yaml
from deployers import LAYOUTS, run

GATES = (("check",), ("diff", "--fail-on", "destructive"))
# A builder or a deployer refuses the mutation, so nothing is applied.
REFUSALS = (subprocess.CalledProcessError, yaml.YAMLError, AttributeError, LookupError, OSError, TypeError)


@dataclass(frozen=True)
class Mutation:
    file: Path
    what: str
    # None deletes the file.
    text: str | None


def other_value(line: str) -> str:
    if line.endswith(" true\n"):
        return line.replace(" true\n", " false\n")
    return re.sub(r"(\w)([\]}'\"]*\n)", r"\1x\2", line)


def mutations(file: Path) -> Iterator[Mutation]:
    yield Mutation(file, "is deleted", None)
    lines = file.read_text().splitlines(keepends=True)
    for index, line in enumerate(lines):
        for new in sorted({"", other_value(line)} - {line}):
            yield Mutation(file, f"has {new!r} for {line!r}", "".join([*lines[:index], new, *lines[index + 1 :]]))


def keys(repository: Path) -> set[str]:
    """Each cluster that is applied, with its keys."""
    documents = [it for it in yaml.safe_load_all(LAYOUTS[repository.name](repository)) if it]
    return {
        json.dumps([it["metadata"].get("namespace"), it["metadata"]["name"], it["spec"].get("secretEncryption")])
        for it in documents
        if it["kind"] == "HostedCluster"
    }


def passing_gates(repository: Path) -> list[str]:
    def passes(gate: tuple[str, ...]) -> bool:
        command = ["hcp-identity", *gate, "--previous-ref", "HEAD", "."]
        return subprocess.run(command, cwd=repository, capture_output=True, check=False).returncode == 0

    return [gate[0] for gate in GATES if passes(gate)]


def failures(repository: Path, seed: int, count: int) -> list[str]:
    before = keys(repository)
    if not before or len(passing_gates(repository)) < len(GATES):
        return [f"{repository.name}: it has no cluster, or fails the gate as it is"]
    files = run(repository, "git", "ls-files").split()
    candidates = [mutation for file in files for mutation in mutations(repository / file)]
    chosen = random.Random(seed).sample(candidates, min(count, len(candidates)))
    found, harmful = [], 0
    for mutation in chosen:
        original = mutation.file.read_text()
        if mutation.text is None:
            mutation.file.unlink()
        else:
            mutation.file.write_text(mutation.text)
        try:
            is_harmful = not before <= keys(repository)
        except REFUSALS:
            is_harmful = False
        if is_harmful:
            harmful += 1
            found += [f"{gate} passes when {mutation.file} {mutation.what}" for gate in passing_gates(repository)]
        mutation.file.write_text(original)
    print(f"{repository.name}: {harmful} of {len(chosen)} mutations lose a key or a cluster")
    return found if harmful else [f"{repository.name}: no mutation was harmful"]


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=80)
    arguments = parser.parse_args()
    with ThreadPoolExecutor(2) as pool:
        results = pool.map(lambda name: failures(arguments.folder / name, arguments.seed, arguments.count), LAYOUTS)
        found = [failure for result in results for failure in result]
    if found:
        sys.exit("\n".join(found))


if __name__ == "__main__":
    main()
