"""Random plans and events, against a model that knows only what the test itself did."""

import random
from contextlib import closing

import pytest

from majordomus.capabilities import checks, notes, plan, tasks
from majordomus.capabilities.call import Call
from majordomus.sessions.caller import Caller

SCOPES = ["a", "a/inner", "b", "c", "d"]


def meet(one, other):
    return one.startswith(other) or other.startswith(one)


class World:
    def __init__(self, repo, chance):
        self.repo, self.chance = repo, chance
        self.agents = [repo.worktree(name).session(name) for name in ("x", "y", "z")]
        self.scope, self.after, self.held, self.finished_by = {}, {}, {}, {}
        self.dropped, self.landed = set(), set()
        self.in_checkout = {agent.name: set() for agent in self.agents}

    def call(self, agent, operation, *arguments, **options):
        caller = Caller(str(agent.repo.root), agent.name) if agent else Caller(str(self.repo.root))
        with closing(Call(caller, "cli")) as call:
            return operation(call, *arguments, **options)

    @property
    def open(self):
        return sorted(self.scope.keys() - self.dropped - self.finished_by.keys())

    def add(self, _):
        possible = sorted(self.scope.keys() - self.dropped)
        scope, after = (
            self.chance.choice(SCOPES),
            self.chance.sample(possible, min(len(possible), self.chance.randrange(3))),
        )
        number = self.call(None, plan.task_add, "work", [scope], after=after)["task"]["id"]
        self.scope[number], self.after[number] = scope, after

    def take(self, agent):
        if not (task := self.call(agent, plan.task_next)["task"]) or self.held.get(agent.name) == task["id"]:
            return
        assert agent.name not in self.held and task["id"] in self.open and task["id"] not in self.held.values()
        assert set(self.after[task["id"]]) <= self.landed | self.in_checkout[agent.name]
        assert not any(meet(self.scope[task["id"]], self.scope[other]) for other in self.held.values())
        self.held[agent.name] = task["id"]

    def complete(self, agent):
        if number := self.held.pop(agent.name, None):
            agent.repo.write({f"{self.scope[number]}/{number}.txt": f"task {number}\n"})
            agent.repo.commit()
            assert self.call(agent, checks.complete)["passed"]
            self.finished_by[number] = agent.name
            self.in_checkout[agent.name].add(number)

    def stop(self, agent):
        if not (number := self.held.pop(agent.name, None)):
            return
        if (how := self.chance.choice(["release", "partial", "restart"])) == "release":
            self.call(agent, plan.task_release, number)
        elif how == "partial":
            self.call(agent, notes.handover, "aim", "state", "next")
            assert self.call(agent, tasks.finish, "partial")["passed"]
        else:
            agent.hook("end")
            self.in_checkout[f"{agent.name}x"] = self.in_checkout[agent.name]
            agent.name += "x"
            agent.start()

    def drop(self, _):
        if self.open:
            self.call(None, plan.task_drop, number := self.chance.choice(self.open))
            self.dropped.add(number)
            self.held = {name: held for name, held in self.held.items() if held != number}

    def land(self, agent):
        self.repo.git("merge", "-q", self.chance.choice(["--squash", "--no-edit"]), agent.repo.root.name)
        self.repo.commit("landed")
        self.landed |= self.in_checkout[agent.name]

    def check(self):
        states = {task["id"]: task["state"] for task in self.call(None, plan.task_list, all=True)["tasks"]}

        def numbers(*wanted):
            return {number for number, state in states.items() if state in wanted}

        assert numbers("active") == set(self.held.values())
        assert numbers("active", "paused", "ready", "waiting") == set(self.open)
        assert (numbers("landed"), numbers("dropped")) == (self.landed, self.dropped)


@pytest.mark.parametrize("seed", range(4))
def test_no_task_is_handed_out_wrongly_and_none_disappears(repo, seed):
    world = World(repo, chance := random.Random(seed))
    steps = {world.add: 4, world.take: 8, world.complete: 5, world.stop: 2, world.drop: 0.5, world.land: 2}
    for step in chance.choices(list(steps), list(steps.values()), k=90):
        step(chance.choice(world.agents))
        world.check()
    assert world.finished_by
