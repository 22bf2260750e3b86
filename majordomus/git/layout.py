"""What a project is called, which is the same from each of its checkouts."""

import os

from majordomus.git.checkout import Checkout

BARE = ".bare"  # In the `project/.bare` layout, every checkout is a folder beside this one.


def project_name(checkout: Checkout) -> str:
    if checkout.git_dir == checkout.common_dir:
        return os.path.basename(checkout.root)
    folder, name = os.path.split(checkout.common_dir)
    return os.path.basename(folder) if name in (".git", BARE) else name.removesuffix(".git")
