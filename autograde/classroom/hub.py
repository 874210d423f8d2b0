"""Setting a class up on a JupyterHub whose users have Unix accounts. An administrator runs this."""

import json
import os
import pwd
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from traitlets.config import Config

from autograde.errors import Refusal

MARK = "# bayes-course hub"
EXTENSION = "autograde.classroom.adapter.server"


def set_up(place: Path, exchange: Path) -> list[str]:
    """It can be run again. Nothing in the class folder is run, since the instructor can edit it."""
    place, exchange = place.resolve(), exchange.absolute()
    if not (place / "jupyter_config.py").is_file() or not (place / "gradebook.db").is_file():
        raise Refusal(f"{place} is not a class folder. The instructor makes one with `init`.")
    owner = pwd.getpwuid(place.stat().st_uid)
    home = Path(owner.pw_dir).resolve()
    if not place.is_relative_to(home):
        raise Refusal(f"Formgrader needs the class inside its owner's home, {home}. Move it there.")
    if os.geteuid() not in (0, owner.pw_uid):
        raise Refusal("This needs an administrator. Run it with sudo.")

    if not exchange.exists():
        exchange.mkdir(parents=True)
    if os.geteuid() in (0, exchange.stat().st_uid):
        exchange.chmod(0o1777)  # anyone may add a class to it, and no one may move another's
    shared = Path(sys.prefix, "etc/jupyter")
    _merge(
        shared / "nbgrader_config.json",
        {"Exchange": {"root": str(exchange), "path_includes_course": True}},
    )
    _merge(
        shared / "jupyter_server_config.d/bayes-course.json",
        {"ServerApp": {"jpserver_extensions": {EXTENSION: True}}},
    )
    config = place / "jupyter_config.py"
    _set_line(owner, config, f"c.Exchange.root = {str(exchange)!r}")
    _set_line(owner, home / ".jupyter/nbgrader_config.py", f"load_subconfig({str(config)!r})")
    return [
        f"Students hand in through {exchange}, and get what is released there.",
        f"{owner.pw_name} has Formgrader for {place.name} after a restart of their server.",
        "Release again anything that was released before this.",
    ]


def _merge(file: Path, settings: dict[str, Any]) -> None:
    config = Config(json.loads(file.read_bytes()) if file.exists() else {})
    config.merge(Config(settings))
    umask = os.umask(0o022)  # every user's server reads it
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(config, indent=2))
    finally:
        os.umask(umask)


def _set_line(owner: pwd.struct_passwd, file: Path, line: str) -> None:
    """As the instructor, so that no link of theirs can lead to a file of root's."""
    program = f"import sys, {__name__} as hub; hub.replace_line(*sys.argv[1:])"
    options: dict[str, Any] = {}
    if os.geteuid() == 0:
        options = {"user": owner.pw_uid, "group": owner.pw_gid, "extra_groups": []}
    command = [sys.executable, "-P", "-c", program, str(file), line]
    done = subprocess.run(command, capture_output=True, text=True, cwd="/", **options)
    if done.returncode:
        raise Refusal(f"{owner.pw_name} cannot write {file}: {done.stderr.splitlines()[-1]}")


def replace_line(name: str, line: str) -> None:
    file = Path(name)
    file.parent.mkdir(exist_ok=True)
    text = file.read_text(encoding="utf-8") if file.exists() else ""
    kept = re.sub(rf"(?m)^.*{MARK}\n", "", text).rstrip("\n")
    file.write_text(f"{kept}\n{line}  {MARK}\n".lstrip("\n"), encoding="utf-8")
