import json


def add(repo, intent, *options):
    return repo.json("task", "add", intent, *options)["task"]["id"]


def states(repo):
    return {task["id"]: task["state"] for task in repo.json("task", "list", "--all")["tasks"]}


def take_next(session):
    return json.loads(session.run("task", "next", "--format", "json", code=None).out)


def leave(session, objective, next_action):
    session.run("handover", "--objective", objective, "--state", "half done", "--next", next_action)


def complete(session, path):
    session.edit(path, f"{path} by {session.name}\n")
    session.repo.commit()
    return session.run("finish", "--outcome", "completed").out


def squash(repo, branch):
    repo.git("merge", "--squash", branch)
    repo.commit("squashed")
