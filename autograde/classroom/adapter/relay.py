"""On a hub, a browser cannot reach loopback, so the instructor's Jupyter server passes requests on.

It goes only to a port that this account's own `mark` has left under the request's token.
"""

import os
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_runtime_dir
from jupyter_server.base.handlers import JupyterHandler
from tornado import httpclient, web

from autograde.assignment.digests import digest

PATH, TOKEN = "bayes-course/mark", "mark_token"
WRONG_ADDRESS = {"error": "Open the address that a running `bayes-course mark` has printed."}


def port_file(token: str) -> Path:
    return Path(jupyter_runtime_dir(), f"bayes-course-mark-{digest(token)}")


class _Relay(JupyterHandler):
    @web.authenticated
    async def get(self) -> None:
        token = self.get_query_argument(TOKEN, "")
        self.xsrf_token  # noqa: B018 - sets the cookie that the page sends back with each change
        try:
            port, process = map(int, port_file(token).read_text().split())
            os.kill(process, 0)  # if it has died, its port may be someone else's by now
            reply = await httpclient.AsyncHTTPClient().fetch(
                f"http://127.0.0.1:{port}/?{TOKEN}={token}",
                method=self.request.method,
                body=self.request.body or None,
                request_timeout=300,
                raise_error=False,
            )
        except (OSError, httpclient.HTTPClientError):
            self.set_status(503)
            await self.finish(WRONG_ADDRESS)
            return
        self.set_status(reply.code)
        for name in ("Content-Type", "Cache-Control"):
            self.set_header(name, reply.headers.get(name, ""))
        await self.finish(reply.body)

    post = get


def install(application: Any) -> None:
    application.add_handlers(".*$", [(f"{application.settings['base_url']}{PATH}", _Relay)])
