"""A Jupyter server extension: Formgrader for an instructor, and none of it for a student."""

from pathlib import Path
from typing import Any

HIDDEN = ["@jupyterlab/apputils-extension:announcements", "@jupyter/nbgrader:course-list"]
FOR_INSTRUCTORS = ["@jupyter/nbgrader:formgrader", "@jupyter/nbgrader:create-assignment"]


def _load_jupyter_server_extension(server: Any) -> None:
    """Too early: nbgrader's extensions and the hub's load after this one."""


def teaches(server: Any) -> bool:
    formgrader = server.web_app.settings.get("nbgrader_formgrader")
    if not formgrader:
        return False
    has_gradebook = Path(formgrader.coursedir.root, "gradebook.db").exists()
    return bool(formgrader.config.get("BayesCourse")) or has_gradebook


async def _start_jupyter_server_extension(server: Any) -> None:
    settings = server.web_app.settings
    _hide_extensions(settings, HIDDEN if teaches(server) else HIDDEN + FOR_INSTRUCTORS)
    formgrader = settings.get("nbgrader_formgrader")
    if formgrader and formgrader.config.get("BayesCourse"):  # which only a class folder configures
        from autograde.classroom.adapter import relay
        from autograde.classroom.adapter.formgrader import install

        install()
        relay.install(server.web_app)


def _hide_extensions(settings: dict[str, Any], hidden: list[str]) -> None:
    earlier_hook = settings.get("page_config_hook")

    def hide(handler: Any, page: dict[str, Any]) -> dict[str, Any]:
        if earlier_hook:
            page = earlier_hook(handler, page)
        return dict(page) | {"disabledExtensions": [*page.get("disabledExtensions", []), *hidden]}

    settings["page_config_hook"] = hide
