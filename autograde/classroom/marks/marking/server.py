"""The marking page's server. It holds no lock between requests, so other commands can run."""

import asyncio
import contextlib
import hmac
import json
import os
import secrets
import signal
import threading
import webbrowser
from collections.abc import Callable
from typing import Any

from tornado import httpserver, netutil, web

from autograde.classroom import snapshots
from autograde.classroom.adapter import relay
from autograde.classroom.folder import Busy, ClassFolder, write
from autograde.classroom.marks import tables
from autograde.classroom.marks.ledger import Ledger
from autograde.classroom.marks.marking import contents, guides
from autograde.classroom.marks.marking.contents import Json
from autograde.classroom.marks.marking.desk import Desk, Target, alias
from autograde.classroom.marks.notebooks import layouts_of
from autograde.classroom.marks.record import Item
from autograde.classroom.marks.rubric import Entry, read_points, read_text
from autograde.classroom.marks.standing import number
from autograde.errors import Refusal
from autograde.templates import render


class Marking:
    """What the page can ask for. Each change is one transaction."""

    def __init__(self, folder: ClassFolder, name: str) -> None:
        self.folder, self.name = folder, name
        self.students: dict[str, str] = {}  # ids, by alias
        with snapshots.opened(folder, name) as ledger:
            self.notes = guides.follow(ledger)
            self._contents(ledger)

    def answer(self, request: Any) -> Json:
        with self.folder.gradebook() as book:
            if (ledger := snapshots.as_it_is(self.folder, book, self.name)) is None:
                raise Busy(f"The release has changed. Run `bayes-course grade {self.name}`.")
            reply = self._answer(ledger, request)
            ledger.db.commit()
        return reply

    def _answer(self, ledger: Ledger, request: Any) -> Json:
        match request:
            case {"do": "load"}:
                return {"notes": guides.follow(ledger)} | self._contents(ledger)
            case {"do": "show", "alias": str(short)} if short in self.students:
                student = self.students[short]
                record = tables.load(ledger.db, ledger.sheet.id, student)[student]
                return contents.work(ledger, layouts_of(ledger.release), student, record)
            case {"do": "mark", "target": given, "was": was, "entry": entry}:
                target = Target.read(given)
                desk = Desk(ledger, self.students, only=self.students.get(target.alias))
                desk.enter(target, Entry.read(entry), over=[Entry.read(was)])
                return {"totals": {alias(ledger, s): number(t) for s, t in desk.save().items()}}
            case {"do": "item", "question": str(key), "id": str(), "was": _} if key in ledger.blank:
                return self._change_item(ledger, key, request)
        raise Refusal("That request is not understood.")

    def _contents(self, ledger: Ledger) -> Json:
        found = contents.contents(ledger)
        self.students |= {short: one["id"] for short, one in found["students"].items()}
        return found

    def _change_item(self, ledger: Ledger, key: str, request: Json) -> Json:
        """With no text, the item is removed."""
        ledger.hold()
        rubric, points, notes = ledger.rubrics()[key], ledger.blank[key].points, []
        text = read_text(str(request.get("text")))
        new = Item(request["id"][:32], text, read_points(request.get("points")))
        old = next((item for item in rubric.items if item.id == new.id), None)
        is_done = old == new or (old is None and not text)
        stored = [old.text, old.points] if old else None
        if not is_done and stored != request["was"]:
            raise Refusal("That item was changed elsewhere meanwhile.")
        if abs(new.points) > points and not (old and old.points == new.points):
            raise Refusal(f"An item can be worth at most the question's {points:g} points.")
        if text:
            notes = guides.set_item(ledger, key, rubric, new)
        else:
            guides.remove_item(ledger, key, rubric, new.id)
        ledger.save_rubric(key, rubric)
        return {"items": contents.items(rubric.items), "notes": notes}


class _Handler(web.RequestHandler):
    def initialize(self, marking: Marking, token: str) -> None:
        self.marking, self.token = marking, token

    def prepare(self) -> None:
        self.set_header("Cache-Control", "no-store")
        given = self.get_query_argument(relay.TOKEN, "")
        if not hmac.compare_digest(given.encode(), self.token.encode()):
            self.set_status(403)
            self.finish(relay.WRONG_ADDRESS)

    def get(self) -> None:
        self.finish(page(self.marking.name))

    async def post(self) -> None:
        """The page tries again after a 503, and gives the change up after a 409."""
        try:
            reply = await asyncio.to_thread(self.marking.answer, json.loads(self.request.body))
        except (Refusal, OSError, ValueError) as error:
            self.set_status(503 if isinstance(error, Busy | OSError) else 409)
            reply = {"error": str(error)}
        await self.finish(reply)


def page(assignment: str, share: Json | None = None) -> str:
    """With a share of the answers in it, it needs no server."""
    return render("marking.html", assignment=assignment, share=share, nonce=secrets.token_hex(16))


def serve(
    folder: ClassFolder, name: str, port: int, browser: bool, say: Callable[..., None]
) -> None:
    """Until it is interrupted."""
    marking, token = Marking(folder, name), secrets.token_hex(24)
    sockets = netutil.bind_sockets(port, "127.0.0.1")
    port, query = sockets[0].getsockname()[1], f"?{relay.TOKEN}={token}"

    async def listen() -> None:
        routes: Any = [("/", _Handler, {"marking": marking, "token": token})]
        application = web.Application(routes, log_function=lambda handler: None)
        httpserver.HTTPServer(application, max_body_size=1_000_000).add_sockets(sockets)
        address = f"http://127.0.0.1:{port}/{query}"
        if prefix := os.environ.get("JUPYTERHUB_SERVICE_PREFIX"):
            address = f"{prefix}{relay.PATH}{query} after your hub's address"
        say(
            *marking.notes,
            f"To mark {name}, open {address}",
            "Press Ctrl+C here when you are done.",
        )
        if browser and not prefix:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        await asyncio.Event().wait()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    write(relay.port_file(token), f"{port} {os.getpid()}")
    try:
        with contextlib.suppress(KeyboardInterrupt):
            asyncio.run(listen())
    finally:
        relay.port_file(token).unlink(missing_ok=True)
