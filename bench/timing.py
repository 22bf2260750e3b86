"""Taking samples. P is timed before every call, so that the machine's drift cancels."""

import os
import sys
import time
from dataclasses import dataclass, field
from statistics import median

from lab import NotDone, require_text

FEWEST_ROUNDS, MOST_ROUNDS = 3, 31


class Case:
    """One row. Only `call` is timed; `verify` is given what it returned, and raises NotDone."""

    def __init__(self, name, call, *expected, repo=None, limit=None, prepare=None, verify=None, once=False):
        self.name, self.call, self.expected = name, call, expected
        self.repo, self.limit, self.once = repo, limit, once
        self.prepare = prepare or (lambda: None)
        self.verify = verify or (lambda output: None)

    def sample(self, gauge):
        """The seconds taken, and the output. `gauge` goes before the command line, if there is one."""
        began = time.perf_counter()
        output = self.call(gauge)
        return time.perf_counter() - began, output


@dataclass
class Result:
    name: str
    seconds: list = field(default_factory=list)
    baseline: list = field(default_factory=list)
    megabytes: float | None = None
    failure: str = ""

    @property
    def ratio(self):
        return median(seconds / p for seconds, p in zip(self.seconds, self.baseline, strict=True))


class Timer:
    def __init__(self, lab, rounds, only):
        self._lab, self._rounds, self._only = lab, rounds, [part.lower() for part in only]
        self._gauge = MemoryGauge(lab.scratch / "memory")
        self.failures = 0

    def wants(self, *names):
        return any(part in name.lower() for part in self._only for name in names)

    def measure(self, *cases, seconds=1.0):
        """One result for each case. They take turns, for about `seconds` each."""
        results = [Result(case.name) for case in cases]
        repos = {case.repo for case in cases if case.repo}
        try:
            for repo in repos:
                repo.rewind()
            self._take_turns(cases, results, seconds * len(cases))
        except (NotDone, OSError) as error:
            self.failures += 1
            for result in results:
                result.failure = str(error)
        return results

    def _take_turns(self, cases, results, seconds):
        once = any(case.once for case in cases)
        # The first call warms the caches and gives the memory. Its time counts only where it cannot be repeated.
        for case, result in zip(cases, results, strict=True):
            self._sample(case, result if once else Result(""), self._gauge.prefix)
            result.megabytes = self._gauge.take()
        deadline = time.monotonic() + seconds
        for done in range(0 if once else self._rounds or MOST_ROUNDS):
            if not self._rounds and done >= FEWEST_ROUNDS and time.monotonic() > deadline:
                break
            for case, result in zip(cases, results, strict=True):
                self._sample(case, result, [])

    def _sample(self, case, result, gauge):
        case.prepare()
        result.baseline.append(median(self._time_p() for _ in range(5 if case.once else 1)))
        seconds, output = case.sample(gauge)
        result.seconds.append(seconds)
        if case.repo:
            case.repo.require_no_fault()
        require_text(output, *case.expected)
        case.verify(output)

    def _time_p(self):
        began = time.perf_counter()
        self._lab.run([self._lab.python, "-c", "pass"])
        return time.perf_counter() - began


class MemoryGauge:
    """time(1), because on Linux a child of this process would inherit our own peak in its rusage."""

    def __init__(self, path):
        self._path = path
        self._bsd = sys.platform == "darwin"
        options = ["-l"] if self._bsd else ["-f", "%M maximum resident"]
        self.prefix = ["/usr/bin/time", "-o", str(path), *options] if os.path.exists("/usr/bin/time") else []

    def take(self):
        if not self._path.exists():
            return None
        lines = [line for line in self._path.read_text().splitlines() if "maximum resident" in line]
        self._path.unlink()
        return int(lines[0].split()[0]) / (2**20 if self._bsd else 2**10) if lines else None
