"""The Jupyter server extension behind the course panel. The installed package turns it on."""

import os
import shutil
from pathlib import Path
from typing import Any

from autograde.classroom.adapter.enrolment import enrolment
from autograde.classroom.adapter.server import teaches
from autograde.errors import Refusal
from autograde.student import handlers, progress, workspace
from autograde.student.panel import Panel
from autograde.student.progress import PROGRESS


def _load_jupyter_server_extension(server: Any) -> None:
    """Too early: nbgrader's extensions and the hub's load after this one."""


async def _start_jupyter_server_extension(server: Any) -> None:
    root = Path(server.root_dir)
    panel = Panel(root, None)
    handlers.add_to(server.web_app, panel)
    if teaches(server):
        return
    try:
        if "JUPYTERHUB_USER" in os.environ:
            _make_course_folder(root)
        for folder in (root, root / workspace.FOLDER):
            if (folder / PROGRESS).is_dir():
                panel.exchange, panel.folder = enrolment(folder), folder
                panel.refresh()
                break
    except (Refusal, OSError) as error:
        panel.problem = str(error)


def _make_course_folder(home: Path) -> None:
    """In a class it is the home itself, where nbgrader fetches to. Earlier progress comes along."""
    if not enrolment(home):
        workspace.create(home / workspace.FOLDER)
    elif not (home / PROGRESS).exists():
        (home / PROGRESS).mkdir()
        for earlier in (home / workspace.FOLDER / PROGRESS, progress.outside_any_course()):
            if earlier.is_dir():
                shutil.copytree(earlier, home / PROGRESS, dirs_exist_ok=True)
