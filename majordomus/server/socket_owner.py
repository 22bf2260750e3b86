"""Which user owns the client's end of a TCP connection within this machine."""

import errno
import os
import re
import shutil
import socket
import struct
import subprocess
import sys

Address = tuple[str, int]

# From sock_diag(7).
_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _REQUEST, _ANY = 4, 20, 1, 0xFFFFFFFF
_HEADER = struct.Struct("=IHHII")
_QUESTION = struct.Struct("=BBxxI4s16s16sIII")
_ANSWER = struct.Struct("=4x4s44x12xII")
_MAPPED_TO_IPV6 = bytes(10) + b"\xff\xff"
_LSOF_SECONDS = 10


def is_own_address(host: str) -> bool:
    """Only an address of this machine can be bound. In doubt it is ours, since local callers must show more."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.bind((host, 0))
    except OSError as error:
        return error.errno != errno.EADDRNOTAVAIL or host.startswith("127.")
    return True


def owner_of(client: Address, server: Address) -> int | None:
    """The user's id, or None where the system does not say."""
    for source in (by_netlink, by_proc) if sys.platform == "linux" else (by_lsof,):
        try:
            if (owner := source(client, server)) is not None:
                return owner
        except (OSError, subprocess.TimeoutExpired):
            continue
    return None


def by_netlink(client: Address, server: Address) -> int | None:
    """One look-up in the kernel's table, which also finds an IPv6 socket that speaks IPv4."""
    ports = struct.pack("!HH", client[1], server[1])
    hosts = socket.inet_aton(client[0]), socket.inet_aton(server[0])
    question = _QUESTION.pack(socket.AF_INET, socket.IPPROTO_TCP, _ANY, ports, *hosts, 0, _ANY, _ANY)
    with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
        kernel.settimeout(1)
        kernel.send(_HEADER.pack(_HEADER.size + len(question), _SOCK_DIAG_BY_FAMILY, _REQUEST, 0, 0) + question)
        reply = kernel.recv(8192)
    if _HEADER.unpack_from(reply)[1] != _SOCK_DIAG_BY_FAMILY:
        return None
    found_ports, owner, inode = _ANSWER.unpack_from(reply, _HEADER.size)
    # With no such connection, the kernel offers a listener on the client's port. A closed socket has no inode,
    # and reads as root's.
    return owner if found_ports == ports and inode else None


def by_proc(client: Address, server: Address) -> int | None:
    """Slower, for kernels and sandboxes without sock_diag."""
    for table, prefix in (("tcp", b""), ("tcp6", _MAPPED_TO_IPV6)):
        ends = [_as_in_proc(prefix, client), _as_in_proc(prefix, server)]
        with open(f"/proc/net/{table}", encoding="ascii") as rows:
            for fields in map(str.split, rows):
                if fields[1:3] == ends and fields[9] != "0":
                    return int(fields[7])
    return None


def by_lsof(client: Address, server: Address) -> int | None:
    """Unless we are root, lsof sees only our own processes, so any other user's socket is unknown."""
    program = shutil.which("lsof", path=f"/usr/sbin:/usr/bin:{os.environ.get('PATH', '')}") or "lsof"
    command = [program, "-nPw", f"-iTCP:{client[1]}", "-Fun"]
    run = subprocess.run(command, capture_output=True, timeout=_LSOF_SECONDS, check=False)
    if run.returncode:
        return None
    wanted, owner = f"n{client[0]}:{client[1]}->{server[0]}:{server[1]}", None
    for line in run.stdout.decode(errors="replace").splitlines():
        if line.startswith("u"):
            owner = int(line[1:])
        elif re.sub(r"\[::(?:ffff:)?([\d.]+)\]", r"\1", line) == wanted:
            return owner
    return None


def _as_in_proc(prefix: bytes, address: Address) -> str:
    words = struct.iter_unpack("=I", prefix + socket.inet_aton(address[0]))
    return "".join(f"{word:08X}" for (word,) in words) + f":{address[1]:04X}"
