#!/usr/bin/env bash
# Run a command with loopback as its only network, and end whatever it leaves running.
#
#   bash test/isolate.sh pytest tests/agents
#   bash test/isolate.sh true    # succeeds only where isolation is possible
set -euo pipefail

loopback_up() {
  python3 -I - <<'PYTHON'
import fcntl, socket, struct

SIOCSIFFLAGS, IFF_UP = 0x8914, 1
with socket.socket() as handle:
    fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
PYTHON
}

if (($# == 0)); then
  echo "usage: bash test/isolate.sh COMMAND..." >&2
  exit 2
fi

if (($$ == 1)) && [[ $1 == --inside ]]; then
  shift
  loopback_up
  if ((EUID != 0)); then
    # Only loopback needed the capabilities, and Codex's sandbox refuses to start with them.
    set -- setpriv --inh-caps=-all --ambient-caps=-all -- "$@"
  fi
  # No exec: bash stays as process 1 to reap orphans, or a killed agent would look alive as a zombie.
  MAJORDOMUS_TEST_ISOLATED=1 "$@"
  exit
fi

if ! command -v unshare >/dev/null; then
  echo "isolate.sh: unshare not found: isolation needs Linux with util-linux" >&2
  exit 1
fi

namespaces=(--net --pid --fork --kill-child --mount-proc)
if ((EUID != 0)); then
  namespaces+=(--user --map-current-user --keep-caps)
fi
exec unshare "${namespaces[@]}" -- "$BASH" "${BASH_SOURCE[0]}" --inside "$@"
