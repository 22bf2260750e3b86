"""A change that a real agent makes from its shell is its edit."""

import pytest

from tests.agents.harness import AGENTS


@pytest.mark.parametrize("name", AGENTS)
def test_a_sed_edit_is_on_the_board_and_a_peer_is_held_back(repo, launch, name):
    agent = launch(name, repo)
    agent.script(agent.shell("sed -i s/one/two/ src/app.py"), agent.pause())
    agent.start("go", repo.root)
    agent.wait_until_paused()
    (peer,) = repo.peers().values()
    assert repo.read("src/app.py") == "two\n" and peer["edited"] == ["src/app.py"]
    told, went_ahead = repo.session("other").edit("src/app.py")
    assert f"Overlap on src/app.py: {peer['name']}" in told and not went_ahead
