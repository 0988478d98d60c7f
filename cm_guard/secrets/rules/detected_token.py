"""A token that one of detect-secrets' vendor detectors knows, and no other rule has found.

They take longer to load than a note takes to scan, so only an anchor wakes one.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module

from cm_guard.secrets.rule import Leak, Passage, Rule

# What each detector finds, and the anchor that wakes it: in a long odd word or its label.
DETECTORS = {
    "artifactory.ArtifactoryDetector": ("Artifactory password", r"A(?<!\wA)(?:KC|P[\dA-F])"),
    "cloudant.CloudantDetector": ("Cloudant key", "cloudant|CLOUDANT"),
    "github_token.GitHubTokenDetector": ("GitHub token", "gh[pousr]_"),
    "ibm_cloud_iam.IbmCloudIamDetector": ("IBM Cloud key", "ibm_|IBM_"),
    "slack.SlackDetector": ("Slack token", "xox[a-s]-"),
    "softlayer.SoftlayerDetector": ("SoftLayer API key", "softlayer|SOFTLAYER"),
    "stripe.StripeDetector": ("Stripe secret key", "k_live_"),
}
_ANY = "|".join(anchor for _, anchor in DETECTORS.values())
_LABEL = 24
_LONGEST = 2000


def find(passage: Passage) -> Iterator[Leak]:
    for at, end in passage.long_words:
        if end - at <= _LONGEST and not passage.is_claimed(at, end):
            window = passage.text[max(0, at - _LABEL) : end]
            if re.search(_ANY, window):
                names = [name for name, row in DETECTORS.items() if re.search(row[1], window)]
                yield from _detected(passage, at, end, names)


def _detected(passage: Passage, at: int, end: int, names: list[str]) -> Iterator[Leak]:
    from cm_guard.secrets.placeholders import is_placeholder
    from cm_guard.secrets.randomness import is_wordy

    word = passage.text[at:end].rstrip(".")
    tail = word[-24:]
    if is_wordy(tail) or (word.isalpha() and word.isupper()):
        return
    if is_placeholder(tail) or passage.original(at) in passage.exempt:
        return
    line = passage.text[max(0, at - _LABEL) : at].rpartition("\n")[2] + word
    for name in names:
        for value in _detector(name)(line + passage.text[at + len(word) : end + 1][:1].strip(".")):
            # Of some tokens a detector returns only the start, so take the rest of the word.
            start = word.find(value.strip(" =:\"'\r\n"))
            if start >= 0:
                yield Leak(at + start, at + len(word), "vendor-token", DETECTORS[name][0])


@cache
def _detector(name: str) -> Callable[[str], Iterator[str]]:
    """Return a detector's string search, which unlike its line search never calls the vendor."""
    module, _, plugin_class = name.partition(".")
    plugin = getattr(import_module(f"detect_secrets.plugins.{module}"), plugin_class)()
    return plugin.analyze_string  # type: ignore[no-any-return]


RULE = Rule(("vendor-token",), find, remedy="Revoke it with the vendor")
