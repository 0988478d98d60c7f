"""Names are UTF-8 whatever the locale, or two shells would spell one context in two ways."""

import os
import sys


def ensure() -> None:
    """Start this process again in Python's UTF-8 mode, if its paths have another encoding."""
    if sys.getfilesystemencoding() != "utf-8":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
