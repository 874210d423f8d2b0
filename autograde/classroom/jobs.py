"""A release as the grader takes it, with this class's seeds and limits."""

import json

from autograde.assignment.snapshot import Release
from autograde.classroom.adapter.settings import Execute
from autograde.classroom.folder import ClassFolder
from autograde.errors import Refusal
from autograde.grading.execution.sandbox.policy import Policy
from autograde.grading.job import Assignment, Check, Limits, is_project

NO_LIMIT = 86_400


def limits_for(folder: ClassFolder, release: Release, confined: bool) -> Limits:
    timeout = Execute(config=folder.config).timeout
    seconds = timeout if timeout and timeout > 0 else NO_LIMIT
    if is_project(release.cells):
        seconds = max(seconds, folder.settings.project_timeout)  # the students choose the models
    return Limits(seconds, folder.settings.memory_mb, confined)


def for_grading(folder: ClassFolder, release: Release, confined: bool) -> Assignment:
    exposed = [p for p in Policy(0).readable() if folder.root.resolve().is_relative_to(p)]
    if confined and exposed:
        raise Refusal(f"Student code may read {exposed[0]}, so move the class folder out of it.")
    for notebook in release.notebooks:
        metadata = json.loads(release.handout[f"{notebook}.ipynb"])["metadata"]
        if (language := metadata.get("kernelspec", {}).get("language", "python")) != "python":
            raise Refusal(f"{notebook}.ipynb is in {language}. Only Python is graded here.")
    return Assignment(
        release.notebooks,
        {
            name: Check(
                name,
                release.declaring(name),
                folder.seed(release.name, name),
                release.partial_credit,
            )
            for name in release.checks
        },
        release.files,
        release.hidden_files,
        frozenset(folder.config.Autograde.get("exclude_overwriting", {}).get(release.name, [])),
        limits_for(folder, release, confined),
    )
