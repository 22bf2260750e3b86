"""What the pages' forms do: each calls one capability as a person, and says what came of it."""

from typing import Any

from pydantic import ValidationError

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import capabilities
from majordomus.errors import Refusal
from majordomus.messages import inbox
from majordomus.server.arguments import arguments_of
from majordomus.server.pages import Pages
from majordomus.views.confirmations import Confirmation, confirmation


def add(pages: Pages) -> None:
    writing = {one.name: one for one in capabilities("http") if one.effect != "read"}

    @pages.app.post("/cockpit/do/{name}", include_in_schema=False, response_model=None)
    async def act(name: str, fields: dict[str, Any]) -> Confirmation:
        if not (capability := writing.get(name)):
            raise Refusal("the Cockpit has no such action; load the page again")
        try:
            arguments = dict(arguments_of(capability).model_validate(fields))
        except ValidationError as error:
            first = error.errors()[0]
            raise Refusal(f"{first['loc'][0]}: {first['msg'].lower()}; correct it") from None

        def do(call: Call) -> Confirmation:
            last = inbox.newest_id(call.space.db)
            result = capability.function(call, **arguments)
            return confirmation(call.space.db, name, result, inbox.after(call.space.db, last))

        return await pages.served.call(pages.served.person(), "http", do)
