"""Opening JupyterLab, for a student or for an instructor."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NoReturn
from urllib.parse import quote

from autograde.classroom.adapter.enrolment import enrolment
from autograde.errors import printable
from autograde.student import overview, workspace
from autograde.student.panel import Panel
from course.files import shipped

JUPYTERLAB = (
    "from autograde.classroom.adapter.startup import skip_iri_grammar; skip_iri_grammar(); "
    "from jupyterlab.labapp import main; main()"
)


def lab(folder: Path, options: list[str], copy_only: bool, update: bool = False) -> NoReturn:
    folder = folder.resolve()
    page = "/lab"
    if (folder / "gradebook.db").exists():
        print("This is a class folder. Formgrader is in the Nbgrader menu.")
    else:
        workspace.create(folder)
        panel = Panel(folder, folder, enrolment(folder))
        for line in _bring_up_to_date(panel, update):
            print(printable(line))
        if up_next := overview.next_up(panel.rows()):
            page += f"/tree/{quote(up_next[0].notebook.relative_to(folder).as_posix())}"
    if copy_only or update:
        sys.exit()
    paths = [str(shipped("jupyter_config.py").parent), os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))
    os.chdir(folder)  # formgrader takes its course from the server's working folder
    command = [sys.executable, "-P", "-c", JUPYTERLAB, f"--LabApp.default_url={page}", *options]
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    sys.stdout.flush()
    os.execv(sys.executable, command)


def _bring_up_to_date(panel: Panel, update: bool) -> list[str]:
    """With `update`, copies that are worked on get their new versions too."""
    folder, changed = panel.root, panel.refresh()
    lines = [f"New in {folder}: {', '.join(changed)}"] if changed else []
    for one in (one for one in workspace.contents(folder) if one.has_update):
        if update and panel.refresh(accepted=one.place):
            lines.append(
                f"{one.name} is now the new version, with your answers. Your old copy is in "
                f"{folder / workspace.EARLIER}."
            )
        else:
            lines.append(
                f"{one.name} has a new version. Take it in the course panel, or with --update."
            )
    if panel.other_classes:
        lines.append(
            f"To join {' or '.join(panel.other_classes)}, use the course panel, or make a folder "
            f"of that name in {folder}."
        )
    return [*lines, panel.problem] if panel.problem else lines
