"""Markdown, printed a row at a time."""

import os
import platform
import sqlite3
from pathlib import Path
from statistics import median

from lab import SOURCE


def machine(lab):
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    cpu = next((line.partition(": ")[2] for line in lines if line.startswith("model name")), platform.machine())
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    commit = lab.run(["git", "describe", "--always", "--dirty"], SOURCE).strip() if (SOURCE / ".git").exists() else "?"
    print("# Benchmark\n")
    print(f"- {cpu}, {os.cpu_count()} cores, {memory:.0f} GB, load {os.getloadavg()[0]:.1f}; {platform.platform()}")
    print(f"- {lab.run(['majordomus', '--version']).strip()} at {commit}, from its wheel")
    print(f"- Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {lab.run(['git', '-v']).strip()}")
    print("- P is `python -c pass` in an empty virtual environment, timed before each call. Figures are medians.")
    print("- Peak memory is that of the largest process in one call, git included.")


class Table:
    def __init__(self, timer, title, note="", seconds=1.0):
        self._timer, self._seconds = timer, seconds
        self._heading = "\n".join(["", f"## {title}", "", *([note, ""] if note else [])])
        self.is_empty = True

    def measure(self, cases):
        for case in cases:
            if self._timer.wants(case.name):
                self.add(*self._timer.measure(case, seconds=self._seconds), case.limit)

    def add(self, result, limit=None, reason="", most_megabytes=None):
        if result.failure:
            self.line(result.name, verdict=f"**FAILED**: {result.failure}")
            return
        bound = verdict = ""
        if limit:
            bound = f"{round(limit, 1):g} P" + (f" ({reason})" if reason else "")
            verdict = verdict_of(result.ratio <= limit)
        if most_megabytes:
            bound += f", {most_megabytes} MB"
            if result.megabytes is None:
                verdict += "; memory not measured"
            else:
                verdict = verdict_of(result.ratio <= limit and result.megabytes <= most_megabytes)
        memory = f"{result.megabytes:.0f}" if result.megabytes else ""
        figures = (f"{median(result.seconds) * 1000:.1f}", f"{result.ratio:.1f}", memory, len(result.seconds))
        self.line(result.name, figures, bound, verdict)

    def line(self, name, figures=("",) * 4, bound="", verdict=""):
        if self.is_empty:
            print(self._heading)
            print("| what | ms | P | peak MB | samples | limit | |\n|---|--:|--:|--:|--:|---|---|")
            self.is_empty = False
        print("|", " | ".join(str(cell).replace("|", r"\|") for cell in (name, *figures, bound, verdict)), "|")


def verdict_of(met):
    return "met" if met else "**missed**"
