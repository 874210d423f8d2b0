"""The warm process. It only forks: work reaches a child after the fork, over its own socket."""

import contextlib
import gc
import importlib
import os
import pickle
import select
import shutil
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import nono_py
import psutil

from autograde.checker import plain
from autograde.grading.execution.sandbox import namespaces, seccomp
from autograde.grading.execution.sandbox.confine import confine
from autograde.grading.execution.sandbox.policy import Policy
from autograde.grading.execution.sandbox.watch import breach

_channel: Any = None  # in a child, the stream to its supervisor


def ask(**message: Any) -> Any:
    """From a child: send plain data to the supervisor, and wait for what it sends next."""
    _channel.write(plain.dumps(message) + b"\n")
    _channel.flush()
    return pickle.load(_channel)


def _fork(work: Callable[..., None], *arguments: Any) -> int:
    if pid := os.fork():
        return pid
    try:
        work(*arguments)
    except BaseException:
        traceback.print_exc()
    os._exit(0)


def _child(channel: socket.socket, policy: Policy, *setting: Any) -> NoReturn:
    global _channel
    os.setsid()
    signal.signal(signal.SIGALRM, signal.SIG_IGN)  # the supervisor's warning that time is up
    _channel = channel.makefile("rwb")
    os.closerange(3, channel.fileno())
    os.closerange(channel.fileno() + 1, 256)
    confine(policy, *setting)
    for stream in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    me, result = os.getpid(), None
    while os.getpid() == me:  # a fork made by the student's code does not answer in our place
        function, arguments = ask(result=result)
        result = function(*arguments)
    os._exit(0)


def _keeper(lifeline: socket.socket, channel: socket.socket, have_namespaces: bool) -> None:
    """Start the child, and end it when it breaks a limit or the supervisor hangs up or dies."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    policy, scratch = pickle.load(lifeline.makefile("rb"))
    private = policy.confined and have_namespaces
    usage = psutil.Process().memory_info()
    if private:
        namespaces.unshare()
    namespaces.adopt_orphans()
    pid = _fork(_child, channel, policy, Path(scratch), private, getattr(usage, "data", 0))
    channel.close()
    try:
        lifeline.sendall(pid.to_bytes(8))
        while not select.select([lifeline], [], [], 0.2)[0]:
            if reason := breach(pid, policy, Path(scratch)):
                lifeline.sendall(reason.encode())
                break
    finally:
        for kill in (os.kill, os.killpg):
            with contextlib.suppress(OSError):
                kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        shutil.rmtree(scratch, ignore_errors=True)  # the supervisor cannot, if it was killed


def serve(requests: socket.socket, warm_up: str) -> None:
    have_namespaces = namespaces.available()
    gc.disable()  # what it loads is there to stay
    importlib.import_module(warm_up).warm_up()
    gc.freeze()  # a collection in a child would touch, and so copy, every page
    gc.enable()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    strength = "partial" if nono_py.is_supported() else "none"
    if have_namespaces or (nono_py.is_supported() and seccomp.available()):
        strength = "full"
    while descriptors := socket.recv_fds(requests, 1, 2)[1]:
        lifeline, channel = (socket.socket(fileno=number) for number in descriptors)
        with lifeline, channel, contextlib.suppress(BrokenPipeError):
            channel.sendall(plain.dumps({"strength": strength}) + b"\n")
            _fork(_keeper, lifeline, channel, have_namespaces)
    os._exit(0)


def main() -> None:
    serve(socket.socket(fileno=int(sys.argv[1])), sys.argv[2])
