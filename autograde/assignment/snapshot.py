"""A release: all that grading and handing out need, frozen in one zip file."""

import dataclasses
import functools
import io
import json
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autograde.assignment.cells import Cell, read_cells
from autograde.assignment.declarations import FILE, Declarations
from autograde.assignment.digests import digest
from autograde.errors import Refusal

if TYPE_CHECKING:
    from autograde.checker import Exercise

FORMAT = 2
MANIFEST = "release.json"
FOLDERS = ("handout", "kept_files", "hidden_files", "solutions")


@dataclass(frozen=True)
class Release:
    name: str
    handout: dict[str, bytes]  # every file that students get
    sources: dict[str, dict[str, str]]  # each notebook's labelled cells, with their hidden parts
    declarations: list[Declarations]  # the author's own first, then the shipped ones that it uses
    kept_files: dict[str, bytes] = field(default_factory=dict)  # that students get some other way
    hidden_files: dict[str, bytes] = field(default_factory=dict)  # those that hidden tests read
    solutions: dict[str, bytes] = field(default_factory=dict)  # the notebooks with their answers
    withheld: bool = False
    partial_credit: bool = False  # a class is marked by the rules that its release was made under
    grader: str = ""  # a digest of the package, so that releasing after an upgrade is a change
    due: str = ""  # in UTC, for a gradebook from before the release; the gradebook's own counts

    @functools.cached_property
    def notebooks(self) -> dict[str, list[Cell]]:
        """As students get them, and with each test's full source."""
        return {
            notebook: [
                dataclasses.replace(cell, full_source=sources[cell.name]) if cell.is_test else cell
                for cell in read_cells(self.handout[f"{notebook}.ipynb"])
            ]
            for notebook, sources in self.sources.items()
        }

    @property
    def cells(self) -> list[Cell]:
        return [cell for cells in self.notebooks.values() for cell in cells]

    @property
    def checks(self) -> list[str]:
        return [name for cell in self.cells for name in cell.checks]

    @property
    def files(self) -> dict[str, bytes]:
        """What a student's code finds beside the notebook in grading."""
        ours = [f"{notebook}.ipynb" for notebook in self.sources]
        if self.declarations:
            ours.append(FILE)
        return {n: data for n, data in self.handout.items() if n not in ours} | self.kept_files

    def declaring(self, name: str) -> Declarations:
        return next(one for one in self.declarations if name in one.load().exercises)

    def exercise(self, name: str) -> "Exercise":
        return self.declaring(name).load().exercises[name]

    @functools.cached_property
    def digest(self) -> str:
        """Of what the marks are for. A new deadline or marking guide does not change it."""
        cells = {
            notebook: [(c.kind, c.source, c.full_source, c.nbgrader) for c in cells]
            for notebook, cells in self.notebooks.items()
        }
        declared = [(one.source, one.files) for one in self.declarations]
        rules = [self.grader, True] if self.partial_credit else [self.grader]
        return digest([cells, declared, self.files, self.hidden_files, *rules])

    def packed(self) -> bytes:
        folders = {name: getattr(self, name) for name in FOLDERS}
        for number, one in enumerate(self.declarations):
            folders[f"declarations-{number}"] = one.files | {FILE: one.source.encode()}
        settings = ("name", "sources", "withheld", "partial_credit", "grader", "due")
        manifest = {"format": FORMAT} | {name: getattr(self, name) for name in settings}
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
            for folder, files in folders.items():
                for name, data in files.items():
                    archive.writestr(f"{folder}/{name}", data)
        return content.getvalue()


def read(path: Path) -> Release:
    folders: dict[str, Any] = {name: {} for name in FOLDERS}
    with zipfile.ZipFile(path) as archive:
        manifest = json.loads(archive.read(MANIFEST))
        if manifest.pop("format") > FORMAT:
            raise Refusal(f"{path.stem} was released by a newer bayes-course. Upgrade to go on.")
        for entry in archive.namelist():
            folder, _, name = entry.partition("/")
            if name:
                folders.setdefault(folder, {})[name] = archive.read(entry)
    declared = [folders.pop(name) for name in list(folders) if name not in FOLDERS]
    declarations = [Declarations(files.pop(FILE).decode(), files) for files in declared]
    return Release(**manifest, **folders, declarations=declarations)
