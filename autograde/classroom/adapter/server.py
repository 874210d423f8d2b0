"""A Jupyter server extension: Formgrader for an instructor, and the lessons for a hub's student."""

import os
from pathlib import Path
from typing import Any

from autograde.student import workspace

HIDDEN = ["@jupyterlab/apputils-extension:announcements", "@jupyter/nbgrader:course-list"]
FOR_INSTRUCTORS = ["@jupyter/nbgrader:formgrader", "@jupyter/nbgrader:create-assignment"]


def _load_jupyter_server_extension(server: Any) -> None:
    """Too early: nbgrader's extensions and the hub's load after this one."""


async def _start_jupyter_server_extension(server: Any) -> None:
    settings, hidden = server.web_app.settings, HIDDEN
    formgrader = settings.get("nbgrader_formgrader")
    if formgrader and formgrader.config.get("BayesCourse"):  # which only a class folder configures
        from autograde.classroom.adapter import relay
        from autograde.classroom.adapter.formgrader import install

        install()
        relay.install(server.web_app)
    elif not (formgrader and Path(formgrader.coursedir.root, "gradebook.db").exists()):
        hidden = HIDDEN + FOR_INSTRUCTORS
        if "JUPYTERHUB_USER" in os.environ:
            workspace.prepare(Path(server.root_dir, workspace.FOLDER))
    earlier = settings.get("page_config_hook") or (lambda handler, page: page)

    def hide(handler: Any, page: dict[str, Any]) -> dict[str, Any]:
        page = earlier(handler, page)
        return dict(page) | {"disabledExtensions": [*page.get("disabledExtensions", []), *hidden]}

    settings["page_config_hook"] = hide
