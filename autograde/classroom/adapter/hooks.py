"""What makes nbgrader's own commands, and Formgrader's buttons, run our commands.

Its converters cannot be replaced in configuration, and they delete the last output before any
hook runs. Each does make its configured exporter first, so ours takes the work over from there.
"""

import fnmatch
from functools import partial
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.converters import NbGraderException

from autograde.classroom import batch, release, snapshots
from autograde.classroom.folder import ClassFolder
from autograde.classroom.publish import feedback
from autograde.errors import Refusal


class _TakingOver(Exporter):
    def __init__(self, parent: Any, **options: Any) -> None:
        super().__init__(parent=parent, **options)  # type: ignore[no-untyped-call]
        parent.convert_notebooks = partial(self._convert, parent)

    def _convert(self, converter: Any) -> None:
        try:
            folder = ClassFolder(converter.config)
            for name in fnmatch.filter(self.assignments(folder), converter.coursedir.assignment_id):
                for line in self.run(folder, name, converter):
                    converter.log.info(line)
        except Refusal as refusal:
            converter.log.error(str(refusal))
            raise NbGraderException(str(refusal)) from None

    def assignments(self, folder: ClassFolder) -> list[str]:
        return sorted({*snapshots.names(folder), *folder.assignments("release")})

    def run(self, folder: ClassFolder, name: str, converter: Any) -> list[str]:
        raise NotImplementedError


def _students(folder: ClassFolder, name: str, converter: Any) -> list[str]:
    wanted, everyone = converter.coursedir.student_id, folder.students(name)
    return [wanted] if wanted in everyone else fnmatch.filter(everyone, wanted)


class Generate(_TakingOver):
    def assignments(self, folder: ClassFolder) -> list[str]:
        return folder.assignments("source")

    def run(self, folder: ClassFolder, name: str, converter: Any) -> list[str]:
        if name in folder.assignments("release") and not converter.force:
            return [f"Skipping {name}, which has been generated. Give --force to do it again."]
        if converter.no_database:
            return release.preview(folder, name)
        return release.release(folder, name, announced=False)


class Autograde(_TakingOver):
    def run(self, folder: ClassFolder, name: str, converter: Any) -> list[str]:
        if not (students := _students(folder, name, converter)):
            return []
        summary = batch.grade(folder, name, students=students, force=converter.force)
        if summary.failed:
            raise Refusal(" ".join(summary.lines()))
        return summary.lines()


class GenerateFeedback(_TakingOver):
    def run(self, folder: ClassFolder, name: str, converter: Any) -> list[str]:
        return feedback.write_pages(folder, name, _students(folder, name, converter))
