"""The folders that ship with the package: templates, share and docs."""

import os

_PACKAGE = os.path.dirname(os.path.abspath(__file__))
# A wheel carries them inside the package; a clone has them beside it.
_DATA = f"{_PACKAGE}/data" if os.path.isdir(f"{_PACKAGE}/data") else os.path.dirname(_PACKAGE)

TEMPLATES = f"{_DATA}/templates"
SHARE = f"{_DATA}/share"
DOCS = f"{_DATA}/docs"
