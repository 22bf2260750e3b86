"""Reading a handover written as Markdown."""

import re

from majordomus.errors import Refusal
from majordomus.files import clean
from majordomus.notes.handovers import SECTIONS

_TITLE = r"(objective|current[ _-]+state|next[ _-]+action)s?"
# Possessive, or a long run of spaces would be shared out between its parts in every possible way.
_HEADING = re.compile(rf"(?i) {{0,3}}(?:#++ *+)?[*_]{{0,2}}{_TITLE}[*_]{{0,2}} *+(?::[*_]{{0,2}}(.*)|#*+ *+)")


def parse_handover(text: str) -> dict[str, str]:
    """A heading is a line such as `## Next Action` or `Next action: ...`. Other headings are part of the text."""
    sections: dict[str, list[str]] = {}
    preamble: list[str] = []
    current, fenced, just_opened = preamble, False, False
    for line in clean(text).split("\n"):
        fenced ^= line.lstrip().startswith(("```", "~~~"))
        if not fenced and (heading := _HEADING.fullmatch(line)):
            current = sections.setdefault(re.sub(r"[ _-]+", "_", heading[1].casefold()), [])
            current.append(heading[2] or "")
        elif not (just_opened and re.fullmatch(r"[=-]{2,} *", line)):
            current.append(line)
        just_opened = not fenced and bool(heading)
    if text.strip() and not sections:
        raise Refusal(f"the handover has no headings; give it {', '.join(SECTIONS.values())}")
    found = {key: "\n".join(lines).strip() for key, lines in sections.items()}
    # Front matter could only repeat what git says, and a title says nothing.
    before = re.sub(r"(?s)\A\s*---\n.*?\n---(\n|\Z)", "", "\n".join(preamble))
    if (before := re.sub(r"(?m)^#.*$", "", before).strip()) and found.get("current_state"):
        found["current_state"] = f"{before}\n\n{found['current_state']}"
    return found
