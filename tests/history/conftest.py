import time

import msgspec
import pytest

from majordomus.git.branches import Branches, Mark
from majordomus.git.checkout import find_checkout
from majordomus.git.fate import has_landed
from majordomus.git.landing import Work, describe_work
from tests.support import Repo

TEXT = "".join(f"line {number}\n" for number in range(20))


class History(Repo):
    def do(self, *commands):
        for command in commands:
            self.git(*command.split())

    def save(self, files, message=None):
        self.write(files)
        self.commit(message or f"change {time.time()}")

    def now(self):
        return Branches(find_checkout(str(self.root)))

    def mark(self):
        now = self.now()
        mark = Mark(now.here.name, now.here.birthmark, now.checkout.head, time.time(), now.checkout.root)
        time.sleep(0.02)  # File times lag the clock by a tick.
        return mark

    def finish(self, own=(), uncommitted=()):
        now = self.now()
        work = describe_work(now.checkout.root, now.tips.trunk_tips, now.checkout.head, own, uncommitted)
        return self.mark(), msgspec.json.decode(msgspec.json.encode(work), type=Work)

    def landed(self, task):
        return has_landed(self.now(), *task)

    def squash(self):
        self.do("checkout -q main", "merge -q --squash fix", "commit -qm squash")

    def forget(self):
        self.do("branch -qD fix", "reflog expire --expire=now --all", "gc -q --prune=now")


@pytest.fixture
def git(tmp_path):
    """On the new branch `fix`."""
    made = History.create(tmp_path / "it's a $hop é")
    made.save({"app": TEXT, "other": "other\n"})
    made.do("checkout -qb fix")
    return made
