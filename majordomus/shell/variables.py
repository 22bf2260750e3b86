"""The variables that a shell gets on entering."""

from majordomus.daemon.lease import lease_path
from majordomus.daemon.status import read_server
from majordomus.git.checkout import Checkout
from majordomus.layer.settings import load_settings
from majordomus.state.worktree_index import INDEX_VARIABLE, worktree_index
from majordomus.text import one_line, path_text


def export_script(checkout: Checkout, shell: str) -> str:
    """Shell code that sets MAJORDOMUS_* and, for direnv, prints the banner."""
    state, lease = read_server(checkout.state_dir, 0.5)
    url = lease.url if lease and state == "ready" else None
    index = worktree_index(checkout)
    if shell == "fish":
        lines = [f"set -gx MAJORDOMUS_ROOT {_fish_word(checkout.root)}", f"set -gx {INDEX_VARIABLE} {index}"]
        lines.append(f"set -gx MAJORDOMUS_URL {_fish_word(url)}" if url else "set -e MAJORDOMUS_URL; or true")
        return "\n".join(lines)
    lines = [f"export MAJORDOMUS_ROOT={_word(checkout.root)}", f"export {INDEX_VARIABLE}={index}"]
    lines.append(f"export MAJORDOMUS_URL={_word(url)}" if url else "unset MAJORDOMUS_URL")
    if shell == "direnv":
        settings = load_settings(checkout, forgiving=True)
        banner = f"majordomus: {one_line(settings.name, 60)} on {path_text(checkout.branch)}, server {state}"
        banner += "; the policy is broken, see `majordomus doctor`" if settings.problem else ""
        lines += [f"watch_file {_word(lease_path(checkout.state_dir))}", f"log_status {_word(banner)}"]
    return "\n".join(lines)


def _word(text: str) -> str:
    return "'" + text.replace("'", "'\\''") + "'"


def _fish_word(text: str) -> str:
    return _word(text.replace("\\", "\\\\"))
