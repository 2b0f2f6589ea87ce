"""What the deployer of each layout applies. The real builders build, and only their arguments are worked out here."""

import fnmatch
import json
import re
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import yaml

Json = dict[str, Any]


def run(repository: Path, *command: str, stdin: str = "") -> str:
    return subprocess.run(command, cwd=repository, input=stdin, capture_output=True, text=True, check=True).stdout


def concatenated(files: Iterable[Path]) -> str:
    return "\n---\n".join(file.read_text() for file in sorted(files))


def synced(repository: Path, kind: str) -> list[Json]:
    documents = yaml.safe_load_all(concatenated(repository.glob("sync/*.yaml")))
    return [document for document in documents if document and document["kind"] == kind]


def helm(repository: Path, chart: str, files: Iterable[str], values: Json, parameters: Iterable[Json]) -> str:
    flags = [f"--values={file}" for file in (*files, "-")]
    flags += [f"--set={parameter['name']}={parameter['value']}" for parameter in parameters]
    return run(repository, "helm", "template", f"./{chart}", *flags, stdin=json.dumps(values))


def flux_kustomizations(repository: Path) -> str:
    build = ("flux", "build", "kustomization", "--dry-run", "--kustomization-file=sync/prod.yaml")
    return "\n---\n".join(
        run(repository, *build, it["metadata"]["name"], f"--path={it['spec']['path']}")
        for it in synced(repository, "Kustomization")
    )


def helm_releases(repository: Path) -> str:
    specs = [(it["spec"]["chart"]["spec"], it["spec"]) for it in synced(repository, "HelmRelease")]
    return "\n---\n".join(
        helm(repository, chart["chart"], chart.get("valuesFiles") or [], spec.get("values") or {}, [])
        for chart, spec in specs
    )


def application(repository: Path, source: Json) -> str:
    folder = repository / source["path"]
    if (folder / "Chart.yaml").exists():
        options = source.get("helm") or {}
        files = [f"{source['path']}/{file}" for file in options.get("valueFiles") or []]
        return helm(repository, source["path"], files, {}, options.get("parameters") or [])
    options = source.get("directory") or {}
    files_in_folder = folder.rglob("*.yaml") if options.get("recurse") else folder.glob("*.yaml")
    pattern = options.get("include", "*")
    return concatenated(file for file in files_in_folder if fnmatch.fnmatch(str(file.relative_to(folder)), pattern))


def applications(repository: Path) -> str:
    sources = [it["spec"]["source"] for it in synced(repository, "Application")]
    for spec in (it["spec"] for it in synced(repository, "ApplicationSet")):
        template = json.dumps(spec["template"]["spec"]["source"])
        sources += [json.loads(filled_in(template, element)) for element in spec["generators"][0]["list"]["elements"]]
    return "\n---\n".join(application(repository, source) for source in sources)


def filled_in(template: str, element: Json) -> str:
    return re.sub(r"{{(\w+)}}", lambda tag: str(element.get(tag[1], tag[0])), template)


def helmfile(repository: Path) -> str:
    releases = yaml.safe_load((repository / "helmfile.yaml").read_text())["releases"]
    return "\n---\n".join(
        helm(repository, it["chart"], it.get("values") or [], {}, it.get("set") or []) for it in releases
    )


LAYOUTS: dict[str, Callable[[Path], str]] = {
    "application": applications,
    "application-set": applications,
    "chart": lambda repository: helm(repository, "chart", [], {}, []),
    "directory": applications,
    "flux": flux_kustomizations,
    "helm-release": helm_releases,
    "helmfile": helmfile,
    "overlays": lambda repository: run(repository, "kustomize", "build"),
    "plain": lambda repository: concatenated(repository.glob("prod/*.yaml")),
}
