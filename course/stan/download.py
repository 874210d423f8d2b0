"""Fetching CmdStan and its compiler from conda-forge.

The work is done by a second process, which can be stopped at once whatever the network is doing.
It reports each sign of life as a line of output.
"""

import asyncio
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

CMDSTAN = "cmdstan >=2.37,<3"
PATIENCE = 300  # seconds without any progress


def into(prefix: Path, downloads: Path) -> str | None:
    """Install under `prefix`, showing progress. Returns the cause of a failure, if there is one."""
    from tqdm import tqdm

    command = [sys.executable, "-P", __file__, str(prefix), str(downloads)]
    look = {"desc": "Installing Stan (once, 0.9 GB)", "bar_format": "{desc}: {elapsed}{postfix}"}
    pipe, lines = subprocess.PIPE, queue.Queue[str]()
    worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8", errors="replace")

    def listen() -> None:
        for line in worker.stdout or ():
            lines.put(line.strip())
        lines.put("")

    with worker, tqdm(file=sys.stdout, **look) as progress:
        try:
            threading.Thread(target=listen, daemon=True).start()
            news, heard = "starting", time.monotonic()
            while time.monotonic() - heard < PATIENCE:
                try:
                    line = lines.get(timeout=1)
                except queue.Empty:
                    progress.set_postfix_str(
                        f"{news} (no news for {time.monotonic() - heard:.0f} s)"
                    )
                    continue
                if not line:
                    return news if worker.wait() else None
                news, heard = line, time.monotonic()
                progress.set_postfix_str(news, refresh=False)
                progress.update()
            return f"nothing arrived for {PATIENCE} seconds"
        finally:
            worker.kill()


def _say(news: str) -> None:
    os.write(1, f"{news}\n".encode())  # in one piece, from any thread


async def _install(prefix: Path, downloads: Path) -> None:
    import rattler
    from rattler.install import InstallerReporter

    _say("reading the list of packages")
    records = await rattler.solve(
        [os.environ.get("BAYES_COURSE_CHANNEL", "conda-forge")],
        [CMDSTAN],
        gateway=rattler.Gateway(cache_dir=downloads),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    size = sum(record.size or 0 for record in records)
    received, linked = dict[int, int](), set[int]()

    def report() -> None:
        megabytes = f"{sum(list(received.values())) / 1e6:.0f} of {size / 1e6:.0f} MB"
        _say(f"{megabytes} fetched, {len(linked)} of {len(records)} packages in place")

    class Reporter(InstallerReporter):
        def on_populate_cache_start(self, operation: int, package_name: str) -> int:
            return operation

        def on_download_start(self, cache_entry: int) -> int:
            return cache_entry

        def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
            received[download_idx] = progress
            report()

        def on_link_start(self, operation: int, package_name: str) -> int:
            return operation

        def on_link_complete(self, index: int) -> None:
            linked.add(index)
            report()

    report()
    reporter = Reporter()  # type: ignore[abstract]  # the other callbacks do nothing
    await rattler.install(records, prefix, downloads, execute_link_scripts=False, reporter=reporter)


def _end_with_the_parent() -> None:
    """Its end of the pipe closes even if it is killed."""
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # an interrupt is for the parent to act on
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    try:
        asyncio.run(_install(*map(Path, sys.argv[1:])))
    except Exception as error:  # rattler's errors share no base class
        _say(str(error).partition("\n")[0] or type(error).__name__)
        os._exit(1)
    os._exit(0)  # without waiting for rattler's threads
