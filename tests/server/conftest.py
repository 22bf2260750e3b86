import pytest


@pytest.fixture
def url(repo):
    return repo.json("serve", "ensure")["url"]
