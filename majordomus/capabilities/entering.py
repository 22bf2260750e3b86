"""What a shell and a wrapper are told. A person waits for both, so each loads only its own subsystem."""

from majordomus.capabilities.place import Place
from majordomus.capabilities.registry import TYPED, capability
from majordomus.git.checkout import enclosing_checkout
from majordomus.layer.paths import is_supervised


@capability("read", TYPED)
def env_export(place: Place, shell: str) -> str:
    """Shell code that sets the MAJORDOMUS_* variables; none outside a supervised checkout."""
    from majordomus.shell.variables import export_script

    checkout = enclosing_checkout(place.folder)
    return f"{export_script(checkout, shell)}\n" if checkout and is_supervised(checkout.root) else ""


@capability("read", TYPED)
def prompt_render(place: Place, name: str, provider: str = "") -> str:
    """A prompt with its values filled in."""
    from majordomus.shell.prompt import render_prompt

    return render_prompt(place.checkout, name, provider)
