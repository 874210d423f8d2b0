"""The supervisor's end of one confined process."""

import contextlib
import pickle
import select
import signal
import socket
import tempfile
from collections.abc import Callable
from typing import Any, Self

import cloudpickle
import psutil

from autograde.checker import plain
from autograde.errors import Refusal
from autograde.grading.execution.sandbox import start
from autograde.grading.execution.sandbox.clock import TICK, Clock
from autograde.grading.execution.sandbox.policy import Policy

MAX_MESSAGE_BYTES = 100 * 2**20
START_SECONDS = 300
GRACE_SECONDS = 2  # after a call is interrupted, before its process is ended


class Lost(Exception):
    """The process is gone. The message completes the sentence "This code ..."."""


class Box(contextlib.ExitStack):
    """Calls go in as pickles. Only JSON comes back, and it is never trusted.

    `on_request` answers what the process asks for during a call, while its clock is stopped.
    """

    def __init__(self, policy: Policy, on_request: Callable[[Any], Any] = lambda _: None) -> None:
        super().__init__()
        self.policy, self.on_request, self.buffer = policy, on_request, bytearray()
        self.process: psutil.Process | None = None

    def __enter__(self) -> Self:
        try:
            self._start()
        except BaseException:
            self.close()
            raise
        return self

    def _start(self) -> None:
        scratch = self.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        self.lifeline, their_lifeline = socket.socketpair()
        self.channel, their_channel = socket.socketpair()
        self.callback(self._hang_up)
        with their_lifeline, their_channel:
            socket.send_fds(
                start.zygote(), [b"."], [their_lifeline.fileno(), their_channel.fileno()]
            )
        self.lifeline.sendall(pickle.dumps((self.policy, scratch)))
        try:
            self.strength: str = self._receive(Clock(None), START_SECONDS)["strength"]
            pid = int.from_bytes(self.lifeline.recv(8, socket.MSG_WAITALL))
            self._receive(Clock(None), START_SECONDS)
            self.process = psutil.Process(pid)
        except Lost as lost:
            raise Refusal(f"The process that runs student code did not start: it {lost}.") from None
        if self.policy.confined and self.strength == "none":
            raise Refusal(
                "This system has no sandbox for student code: it offers neither Landlock nor user "
                "namespaces. If you trust every submission, use --no-sandbox."
            )

    def _hang_up(self) -> None:
        """Tell the keeper to end the process, and wait until it has."""
        with self.lifeline, self.channel, contextlib.suppress(OSError):
            self.lifeline.shutdown(socket.SHUT_WR)
            while self.lifeline.recv(1024):
                pass

    def call(self, function: Any, *arguments: Any, seconds: float) -> Any:
        """After `seconds` of its own time the process gets SIGALRM, and soon after it is lost."""
        outgoing: Any = (function, arguments)
        while True:
            try:
                self.channel.settimeout(seconds + START_SECONDS)
                self.channel.sendall(cloudpickle.dumps(outgoing))
            except OSError:
                raise Lost("ended Python") from None
            message = self._receive(clock := Clock(self.process), seconds)
            if "request" not in message:
                return message.get("result")
            seconds -= clock.seconds + TICK
            outgoing = self.on_request(message["request"])

    def _receive(self, clock: Clock, seconds: float) -> dict[str, Any]:
        searched, warned = 0, False
        while (end := self.buffer.find(b"\n", searched)) < 0:
            searched = len(self.buffer)
            ready = select.select([self.channel, self.lifeline], [], [], TICK)[0]
            clock.tick()
            if clock.seconds > seconds + GRACE_SECONDS:
                raise Lost("ran past the time limit")
            if clock.seconds > seconds and self.process and not warned:
                warned = True
                with contextlib.suppress(psutil.Error):
                    self.process.send_signal(signal.SIGALRM)
            if not ready:
                continue
            chunk = b""
            with contextlib.suppress(ConnectionError):
                chunk = self.channel.recv(2**20) if self.channel in ready else b""
            if not chunk:
                raise Lost(self._last_words())
            if searched > MAX_MESSAGE_BYTES:
                raise Lost("returned too much data")
            self.buffer += chunk
        line, self.buffer = self.buffer[:end], self.buffer[end + 1 :]
        try:
            return dict(plain.loads(bytes(line)))
        except (ValueError, TypeError, KeyError, RecursionError):
            raise Lost("garbled the connection to the grader") from None

    def _last_words(self) -> str:
        with contextlib.suppress(OSError):
            self.lifeline.shutdown(socket.SHUT_WR)
            if reason := self.lifeline.recv(1024):
                return reason.decode()
        return "ended Python"
