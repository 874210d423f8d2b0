"""nbgrader's settings, read as it reads them, without importing its apps and converters."""

import logging
from pathlib import Path

from jupyter_core.application import JupyterApp
from nbgrader.plugins import BasePlugin, LateSubmissionPlugin
from traitlets import Integer, Type
from traitlets.config import Application, Config, Configurable

FILE = "nbgrader_config"
# Sections whose settings nbgrader's own app moves to their present names.
RENAMED = {"NbGrader", "NbGraderConfig", "BasicConfig", "BaseNbGraderApp", "BaseApp", "TransferApp"}


def load() -> Config:
    """From Jupyter's folders, and then from the working folder."""
    options = {"log_level": logging.CRITICAL, "raise_config_file_errors": True}
    app = JupyterApp(config_file_name=FILE, **options)
    app.load_config_file(suppress_errors=False)
    Application.load_config_file(app, FILE, str(Path.cwd()))
    if RENAMED & app.config.keys() or "course_id" in app.config.get("Exchange", {}):
        from nbgrader.apps.baseapp import NbGrader

        app = NbGrader(**options)
        app.load_config_file(suppress_errors=False)
    return app.config


# A setting is found by the name of its class, so these have the names of nbgrader's.
class NotebookClient(Configurable):
    timeout = Integer(30, allow_none=True).tag(config=True)


class ExecutePreprocessor(NotebookClient):
    pass


class Execute(ExecutePreprocessor):
    pass


class AssignLatePenalties(Configurable):
    plugin_class = Type(LateSubmissionPlugin, klass=BasePlugin).tag(config=True)
