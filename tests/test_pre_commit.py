import yaml

from tests.support import PROJECT


def test_each_hook_runs_once_for_a_commit():
    """With no `stages`, pre-commit runs a hook at every stage that is installed: a checkout and a push too."""
    hooks = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    assert [hook.get("stages") for hook in hooks] == [["pre-commit"], ["pre-commit"]]
