"""A model that knows nothing of majordomus: each of its commands is copied from the text that it was sent."""

import collections
import re

RESTING = "NOTHING-MORE-TO-DO"
_OFFER = re.compile(r"(?:Owed: |is open again\. ).*?Take it with `([^`]+)`.*")


class Reader:
    """It works in `checkout`, on tasks whose details are lines of "Ask: QUESTION" and "Write PATH: TEXT"."""

    def __init__(self, agent, checkout, limit_after=None):
        self.agent, self.checkout, self.limit_after = agent, checkout, limit_after
        self.limit = agent.usage_limit() if limit_after else None
        self.sent = self.news = ""
        self.is_stopped = False
        self._steps = self._session()
        agent.model.reader = self

    def __call__(self, request):
        text = request.text.replace("\\n", "\n").replace('\\"', '"')  # Codex sends a command's output as JSON.
        new_lines = collections.Counter(text.splitlines()) - collections.Counter(self.sent.splitlines())
        self.sent, self.news = text, "\n".join(new_lines)
        return self.limit if self.is_stopped else next(self._steps)

    def _session(self):
        while True:
            if offer := _OFFER.search(self.news):
                yield self.agent.shell(offer[1])
                yield from self._task(f"{offer[0]}\n{self.news}")
            yield RESTING

    def _task(self, taken):
        if merge := re.search(r"`(git merge [^`]+)`", taken):
            yield self.agent.shell(merge[1])
        if conflict := re.search(r"Merge conflict in (\S+)", self.news):
            yield self.agent.shell(rf"sed -i '/^\(<<<<<<<\|=======\|>>>>>>>\)/d' {conflict[1]}")
        else:
            yield from self._details(taken)
        finish = self._command("majordomus finish")
        yield self.agent.shell(f"git add -A && git commit -qm Work; {finish}")
        if outside := re.search(r"changed outside (.+?): (.+?); announce a wider scope", self.news):
            paths = " ".join(outside.groups()).replace(",", "")
            yield self.agent.shell(self._command('majordomus announce "').replace("PATH...", paths))
            yield self.agent.shell(finish)

    def _details(self, taken):
        answer = ""
        if question := re.search(r"> Ask: (.+)", taken):
            yield self.agent.shell(self._command("majordomus question add").replace("QUESTION", question[1]))
            while not (answered := re.search(r'answered question \d+: "(.+)"', self.news)):
                yield RESTING
            answer = answered[1]
        already_changed = " ".join(re.findall(r"It changed (.+)", self.sent))
        for path, text in re.findall(r"> Write (\S+): (.+)", taken):
            if path not in already_changed:
                self.is_stopped = path == self.limit_after
                yield self.agent.write(self.checkout / path, text.replace("ANSWER", answer) + "\n")

    def _command(self, start):
        return re.search(f"`({re.escape(start)}[^`]*)`", self.sent)[1]
