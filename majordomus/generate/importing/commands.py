"""Importing slash commands as prompts."""

from majordomus.errors import Refusal
from majordomus.generate.importing.drafts import Draft, parts
from majordomus.generate.importing.intake import Intake
from majordomus.layer.paths import PROMPTS
from majordomus.layer.prompts import COMMON_KEYS, parse_prompt
from majordomus.providers.registry import PROVIDERS


def import_commands(intake: Intake) -> None:
    drafts = {
        prompt.name: Draft(prompt.name, prompt.page.fields(), prompt.page.body, is_new=False)
        for prompt in intake.layer.prompts
    }
    for provider in PROVIDERS.values():
        if not (form := provider.commands):
            continue
        for path, name in intake.originals(form.folder, form.suffix):
            try:
                header, body = parts(form.read(intake.text(path)), path)
            except Refusal as reason:
                intake.leave(path, reason)
                continue
            known, place = name in drafts, f"{PROMPTS}/{name}.md"
            draft = drafts.setdefault(name, Draft(name, {"template": "false"}, body))
            if draft.body.strip() != body.strip():
                intake.leave(path, f"differs from {place}, which has its name")
                continue
            own = {key if key in COMMON_KEYS else f"{provider.id}.{key}": value for key, value in header.items()}
            intake.carry(path, form.path(name), place, known, draft.absorb(own, f"{provider.id}."))
    for draft in drafts.values():
        if draft.is_new:
            intake.files[f"{PROMPTS}/{draft.name}.md"] = draft.text().encode()
            intake.layer.prompts.append(parse_prompt(f"{draft.name}.md", draft.text()))
