"""What a project's `.secrets.baseline` allows.

The file comes from an untrusted clone, and detect-secrets' own loader would import the plugins
that it names. So it is read as plain JSON.
"""

import json
from hashlib import sha1

from cm_guard.base.errors import CmError
from cm_guard.base.files import without_bom
from cm_guard.secrets.rule import Leak


class Baseline:
    def __init__(self, name: str, text: str) -> None:
        try:
            results = json.loads(without_bom(text))["results"] if text.strip() else {}
            self._hashes = {
                path.replace("\\", "/").removeprefix("./"): {
                    entry["hashed_secret"] for entry in entries if not entry.get("is_secret")
                }
                for path, entries in results.items()
            }
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise CmError(
                f"{name} is not a detect-secrets baseline", fix="correct the file or remove it"
            ) from None

    def allows(self, path: str, text: str, leak: Leak) -> bool:
        """Only a hash that tells this value from any other counts.

        For a GitHub token detect-secrets hashes just `ghp`, and for a private key its header.
        """
        if not self._hashes.get(path):
            return False
        value = text[leak.start : leak.end]
        forms = [value]
        if leak.rule == "vendor-token":
            # Of some tokens it hashes a long first part, and of one its label too.
            forms += [f"AccountKey={value}", *(value[:end] for end in range(32, 2048))]
        hashes = (sha1(form.encode(), usedforsecurity=False).hexdigest() for form in set(forms))
        return not self._hashes[path].isdisjoint(hashes)
