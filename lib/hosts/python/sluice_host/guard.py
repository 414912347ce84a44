"""Enforces the memory cap, and ends the host when the server is gone.

It is a process of its own, because a thread would stand still while a hook holds the interpreter's lock.
"""

import os
import select
import signal
import sys

#: The server keeps standard input open and never writes to it, so it ends exactly when the server does.
LIFELINE = 0
OUT_OF_MEMORY = b"The host is out of memory.\n"


def start_guard(megabytes: int) -> None:
    host = os.getpid()
    if os.fork():
        os.dup2(os.open(os.devnull, os.O_RDONLY), LIFELINE)
        return
    try:
        os.closerange(3, 6)
        while not select.select([LIFELINE], [], [], 0.1 if sys.platform == "linux" else 1)[0]:
            if _memory_of(host) > megabytes * 1024 * 1024:
                os.set_blocking(2, False)
                os.write(2, OUT_OF_MEMORY)
                break
    finally:
        os.killpg(0, signal.SIGKILL)


def _memory_of(pid: int) -> int:
    if sys.platform != "linux":
        with os.popen(f"ps -o rss= -p {pid}") as output:
            return int(output.read()) * 1024
    with open(f"/proc/{pid}/statm") as statm:
        _, resident, from_files, *_ = map(int, statm.read().split())
    return (resident - from_files) * os.sysconf("SC_PAGE_SIZE")
