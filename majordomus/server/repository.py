"""The repository that this server serves, and calling a capability in it."""

import asyncio
import functools
import shlex
import subprocess
import time
from collections.abc import Callable
from typing import TypeVar

from anyio import to_thread

from majordomus.capabilities.call import Call
from majordomus.capabilities.place import Door
from majordomus.daemon.launch import PYTHON
from majordomus.daemon.lease import Lease
from majordomus.errors import Refusal, describe
from majordomus.git.checkout import Checkout, enclosing_checkout
from majordomus.git.worktrees import list_worktrees
from majordomus.layer.paths import is_supervised
from majordomus.on_behalf import callers_variables
from majordomus.server.encoding import encodable, folder_in_header
from majordomus.sessions.caller import Caller

Result = TypeVar("Result")

LINGER_SECONDS = 5  # After the last client: long enough for a restarted agent, or the next page.
VISIT_SECONDS = 30  # After a plain request, which holds no connection.
_COMMAND_SECONDS = 60


class ServedRepository:
    def __init__(self, checkout: Checkout, lease: Lease, seal: str) -> None:
        self._checkout, self.lease, self.state_dir = checkout, lease, checkout.state_dir
        self.clients = 0
        self.seal = seal
        self._needed_until = time.monotonic() + 2 * LINGER_SECONDS  # Whoever started it has yet to connect.
        self._root = next((one.path for one in list_worktrees(checkout) if is_supervised(one.path)), checkout.root)

    @property
    def root(self) -> str:
        """The checkout for callers that name none: the main one, or any that still has the layer."""
        if not is_supervised(self._root):
            anywhere = Checkout(self._checkout.common_dir, self._checkout.common_dir)
            self._root = next((one.path for one in list_worktrees(anywhere) if is_supervised(one.path)), self._root)
        return self._root

    @functools.cached_property
    def stopped(self) -> asyncio.Future[None]:
        """Done once the server begins to stop."""
        return asyncio.get_running_loop().create_future()

    @property
    def stopping(self) -> bool:
        return self.stopped.done()

    @property
    def is_idle(self) -> bool:
        return not self.clients and time.monotonic() > self._needed_until

    def stay_for(self, seconds: float) -> None:
        self._needed_until = max(self._needed_until, time.monotonic() + seconds)

    def person(self, folder: str = "", session: str = "") -> Caller:
        """`folder` and `session` are as the headers give them."""
        return Caller(folder_in_header(folder) if folder else self.root, session)

    async def call(
        self, caller: Caller, door: Door, action: Callable[[Call], Result], uid: str | None = None
    ) -> Result:
        """The result, or the refusal, can be sent as UTF-8."""
        try:
            result: Result = encodable(await to_thread.run_sync(self._call, caller, door, action, uid))
        except Refusal as refusal:
            raise Refusal(encodable(str(refusal))) from None
        return result

    def command(self, folder: str, *arguments: str) -> str:
        """One of our own commands, in a process of its own: rendering forks, which threads make unsafe."""
        environment = {name: value for name, value in callers_variables().items() if not name.startswith("MAJORDOMUS_")}
        command = [*PYTHON, "majordomus", "--repo", folder, *arguments]
        try:
            run = subprocess.run(command, capture_output=True, env=environment, timeout=_COMMAND_SECONDS, check=False)
        except ValueError:
            raise Refusal("no name can hold that character; use one that is listed") from None
        except subprocess.TimeoutExpired:
            raise Refusal(f"no result within {_COMMAND_SECONDS} s; {_in_a_terminal(arguments)}") from None
        has_findings = run.returncode == 1 and run.stdout  # As `doctor` reports them.
        if run.returncode and not has_findings:
            cause = run.stderr.decode(errors="replace").strip().removeprefix("majordomus: ")
            raise Refusal(cause or f"ended with status {run.returncode}; {_in_a_terminal(arguments)}")
        return run.stdout.decode(errors="replace")

    def _call(self, caller: Caller, door: Door, action: Callable[[Call], Result], uid: str | None) -> Result:
        checkout = enclosing_checkout(caller.folder)
        if not checkout or checkout.state_dir != self.state_dir:
            raise Refusal(f"{caller.folder}: not a checkout of this repository; use one from `git worktree list`")
        call = Call(caller, door, uid)
        try:
            if caller.named or caller.agents or caller.client:
                call.settle_in()
            return action(call)
        except OSError as error:
            raise Refusal(describe(error)) from None
        finally:
            call.close()


def _in_a_terminal(arguments: tuple[str, ...]) -> str:
    return f"run `majordomus {shlex.join(arguments)}` in a terminal"
