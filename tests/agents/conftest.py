import contextlib
import json
import os

import pytest

from tests.agents.harness import AGENTS, is_isolated
from tests.support import MAJORDOMUS, unavailable


@pytest.fixture(autouse=True)
def isolation():
    if not is_isolated():
        unavailable("a network namespace for the real agents (test/isolate.sh)")


@pytest.fixture
def repo(repo):
    """Supervised for every agent that has a driver."""
    repo.policy(f"providers: {json.dumps({name: {} for name in AGENTS})}")
    repo.run("generate")
    repo.commit()
    return repo


@pytest.fixture
def launch(home):
    """A real agent that trusts these checkouts and has majordomus on its PATH."""
    with contextlib.ExitStack() as agents:

        def start(name, *checkouts):
            agent = agents.enter_context(AGENTS[name](home, path=[os.path.dirname(MAJORDOMUS)]))
            for checkout in checkouts:
                agent.trust(checkout.root)
            return agent

        yield start
