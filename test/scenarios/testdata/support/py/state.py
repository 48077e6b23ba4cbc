import os
from pathlib import Path


def hit(name):
    """Record one execution of name and return its number, from 1."""
    with (Path(os.environ["STATE_DIR"]) / "executions.log").open("a+b", buffering=0) as log:
        line = name.encode() + b"\n"
        log.write(line)
        end = log.tell()
        log.seek(0)
        return log.read(end).splitlines(keepends=True).count(line)
