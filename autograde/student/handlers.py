"""The requests that the JupyterLab extension makes. Each is a POST of JSON."""

import asyncio
import threading
from typing import Any

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler
from jupyter_server.utils import url_path_join
from tornado import web

from autograde.assignment.cells import cells_from
from autograde.errors import Refusal
from autograde.student import needs, questions
from autograde.student.panel import Panel

_one_at_a_time = threading.Lock()


class _Handler(APIHandler):
    auth_resource = "contents"

    def initialize(self, panel: Panel) -> None:
        self.panel = panel


class PanelHandler(_Handler):
    """Carries out an action, and answers with all that the panel shows."""

    @web.authenticated
    @authorized
    async def post(self, action: str) -> None:
        try:
            self.finish(await asyncio.to_thread(self._act, action, self.get_json_body() or {}))
        except (Refusal, OSError) as error:
            raise web.HTTPError(409, "%s", error) from None

    def _act(self, action: str, body: dict[str, Any]) -> dict[str, Any]:
        panel, opened = self.panel, body.get("open", {})
        with _one_at_a_time:
            panel.on_screen = {panel.root / path: cells_from(opened[path]) for path in opened}
            match action:
                case "refresh":
                    panel.refresh()
                case "update":
                    panel.refresh(accepted=body["target"])
                case "join":
                    panel.join(body["target"])
                case "hand-in":
                    panel.hand_in(body["target"])
            return panel.view()


class PlanHandler(_Handler):
    """What to run for the cell at `position`: it or its whole exercise, and what comes before."""

    @web.authenticated
    @authorized
    def post(self) -> None:
        body = self.get_json_body() or {}
        cells, position = cells_from(body["cells"]), body["position"]
        exercises = ([answer, *tests] for answer, tests in questions.tests_of(cells).items())
        targets = next((found for found in exercises if position in found), [position])
        folder = (self.panel.root / body["path"]).parent
        before = needs.to_run(
            cells, targets, body["history"], body["failed"], body["everything"], folder
        )
        self.finish({"before": before, "targets": targets})


def add_to(app: web.Application, panel: Panel) -> None:
    base = url_path_join(app.settings["base_url"], "bayes-course")
    routes = [
        (f"{base}/plan", PlanHandler, {"panel": panel}),
        (f"{base}/(view|refresh|update|join|hand-in)", PanelHandler, {"panel": panel}),
    ]
    app.add_handlers(".*$", routes)
