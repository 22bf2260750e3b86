"""Time Majordomus from its installed wheel, and print Markdown tables."""

import argparse
import signal
import sys
import tempfile
import time
from pathlib import Path

import design
import growth
import report
import survey
import sync
import transcripts
from lab import Lab
from timing import Timer

SECTIONS = {
    "design": design.run,
    "small": survey.small,
    "large": survey.large,
    "growth": growth.run,
    "sync": sync.run,
    "transcripts": transcripts.run,
}


def parse():
    parser = argparse.ArgumentParser(
        prog="bash bench/run.sh",
        description=__doc__,
        epilog="It exits 1 if a call did not do its work. A missed limit is only reported: timings are noisy.",
    )
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)}; by default, all")
    parser.add_argument("--rounds", type=int, metavar="N", help="samples a row; by default 3 to 31, as time allows")
    parser.add_argument(
        "--only", action="append", metavar="SUBSTRING", help="only the rows whose name holds this; repeatable"
    )
    parser.add_argument("--keep", type=Path, metavar="DIR", help="build the repositories here, or reuse them")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no section is named {min(unknown)}; choose from {', '.join(SECTIONS)}")
    if options.rounds is not None and options.rounds < 1:
        parser.error("--rounds must be at least 1")
    return options


def main():
    options, began = parse(), time.monotonic()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # Unwinding stops the servers.
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory(prefix="majordomus-bench-") as scratch:
        lab = Lab(Path(scratch).resolve(), options.keep)
        timer = Timer(lab, options.rounds, options.only or [""])
        report.machine(lab)
        for name in options.sections or SECTIONS:
            SECTIONS[name](lab, timer)
    print(f"\nThe run took {time.monotonic() - began:.0f} s; {timer.failures} rows failed to do their work.")
    return bool(timer.failures)


if __name__ == "__main__":
    sys.exit(main())
