"""Recognising credentials. An answer names the kind or the place of one, and never holds its value."""

from majordomus.credentials.in_servers import credential_in_server
from majordomus.credentials.in_text import credential_in

__all__ = ["credential_in", "credential_in_server"]
