"""Finding a CmdStan, or installing conda-forge's, which brings its own C++ compiler."""

import getpass
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from course.stan import download, waiting
from course.stan.source import StanError

WINDOWS, MACOS = sys.platform == "win32", sys.platform == "darwin"


class ToolchainError(StanError):
    """CmdStan is missing or broken. It is no fault of the program."""


@dataclass(frozen=True)
class Toolchain:
    cmdstan: Path
    prefix: Path | None = None  # the conda environment around it, if it is ours

    @property
    def version(self) -> tuple[int, ...]:
        makefile = (self.cmdstan / "makefile").read_text(encoding="utf-8")
        found = re.search(r"CMDSTAN_VERSION := (\d+)\.(\d+)\.(\d+)", makefile)
        return tuple(map(int, found.groups())) if found else ()

    def run(self, *command: str) -> subprocess.CompletedProcess[str]:
        """Run a command with the compiler's variables set, in that process alone."""
        with tempfile.TemporaryDirectory() as folder:
            if self.prefix:
                from rattler.shell import ActivationVariables, Shell, activate

                path = ActivationVariables(current_path=os.get_exec_path())
                setup = activate(self.prefix, path, Shell.cmd_exe if WINDOWS else Shell.bash).script
                script = Path(folder, "run.bat" if WINDOWS else "run.sh")
                script.write_text(setup + ("\n%*" if WINDOWS else '\nexec "$@"'), encoding="utf-8")
                command = (*(("cmd", "/c") if WINDOWS else ("bash",)), str(script), *command)
            # An outer `make` passes its own options down through these.
            env = {name: value for name, value in os.environ.items() if name != "MAKEFLAGS"}
            env["CMDSTAN"] = str(self.cmdstan)
            return subprocess.run(
                command, env=env, capture_output=True, text=True, errors="replace", check=False
            )


def require_apple_tools() -> None:
    """On macOS, any C++ compiler needs the system's headers, which only Apple may supply."""
    if (
        MACOS
        and subprocess.run(["xcode-select", "-p"], capture_output=True, check=False).returncode
    ):
        raise ToolchainError(
            "Compiling Stan on macOS needs Apple's command line tools. Run "
            "`xcode-select --install` in a terminal, and then try again."
        )


def cache() -> Path:
    """The user's folder for CmdStan and compiled programs, on a path that GNU make accepts."""
    chosen = Path(os.environ.get("BAYES_COURSE_CACHE") or user_cache_path("bayes-course"))
    # Each notebook runs in its own folder, so a relative path starts from the home folder.
    folder = Path(os.path.normpath(Path.home() / chosen.expanduser()))
    if re.fullmatch(r"[\w./\\:~+-]+", str(folder), re.ASCII):
        return folder
    public = Path(os.environ["PUBLIC"] if WINDOWS else "/var/tmp")
    folder = public / f"bayes-course-{getpass.getuser().encode().hex()}"
    folder.mkdir(mode=0o700, exist_ok=True)
    if sys.platform != "win32" and folder.lstat().st_uid != os.getuid():
        raise ToolchainError(f"{folder} is another user's. Set BAYES_COURSE_CACHE to a plain path.")
    return folder


def home() -> Path:
    """The folder that holds our own toolchain."""
    return cache() / "toolchain"


def _ours() -> Toolchain:
    prefix = home() / "env"
    return Toolchain(prefix / ("Library/bin/cmdstan" if WINDOWS else "bin/cmdstan"), prefix)


def expose_libraries(cmdstan: Path) -> None:
    """Windows looks on PATH for the DLLs of a program that our toolchain compiled."""
    libraries = str(cmdstan.parent)  # Library/bin
    if WINDOWS and cmdstan == _ours().cmdstan and libraries not in os.get_exec_path():
        os.environ["PATH"] = os.pathsep.join([libraries, *os.get_exec_path()])


def available() -> Iterator[Toolchain]:
    """The toolchains already on this machine, the user's own first."""
    named = (
        [Path(os.environ["CMDSTAN"]).expanduser().absolute()] if os.environ.get("CMDSTAN") else []
    )
    for folder in named + sorted(Path.home().glob(".cmdstan/cmdstan-*"), reverse=True):
        built = os.access(folder / "makefile", os.R_OK) and any(folder.glob("bin/stanc*"))
        if built and folder != _ours().cmdstan and Toolchain(folder).version >= (2, 37):
            yield Toolchain(folder)
    if (home() / "env/complete").exists():
        yield _ours()


def install() -> Toolchain:
    """Our own toolchain, installed if need be. An interrupted install starts afresh."""
    prefix = home() / "env"
    if not (prefix / "complete").exists():
        require_apple_tools()
        cache().mkdir(parents=True, exist_ok=True)
        with waiting.locked(cache() / "toolchain.lock", "Stan to be installed"):
            if not (prefix / "complete").exists():
                shutil.rmtree(prefix, ignore_errors=True)
                if cause := download.into(prefix, cache() / "downloads"):
                    raise ToolchainError(
                        "Stan is not installed yet, and installing it failed. Connect to the "
                        "internet, check that 1.5 GB of disk is free, and run `bayes-course "
                        "doctor` or this cell again. If you have CmdStan 2.37 or later, set "
                        f"CMDSTAN to its folder instead. (Cause: {cause})"
                    )
                shutil.rmtree(cache() / "downloads")
                (prefix / "complete").touch()
    return _ours()
