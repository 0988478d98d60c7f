"""A token that one of detect-secrets' vendor detectors knows, and no other rule has found.

They take longer to load than a note takes to scan, so only an anchor wakes one.
"""

from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module

from cm_guard.secrets.rule import Leak, Passage, Rule

# What each detector finds, and its anchors: in a long odd word, or in the label before one.
DETECTORS = {
    "artifactory.ArtifactoryDetector": ("Artifactory password", "\nAKC \nAP =AKC =AP"),
    "cloudant.CloudantDetector": ("Cloudant key", "cloudant CLOUDANT"),
    "github_token.GitHubTokenDetector": ("GitHub token", "ghp_"),
    "ibm_cloud_iam.IbmCloudIamDetector": ("IBM Cloud key", "iam_ IAM_"),
    "slack.SlackDetector": ("Slack token", "xox"),
    "softlayer.SoftlayerDetector": ("SoftLayer API key", "softlayer"),
    "stripe.StripeDetector": ("Stripe secret key", "k_live_"),
}
_BY_ANCHOR = {anchor: name for name, row in DETECTORS.items() for anchor in row[1].split(" ")}
_LABEL = 32
_LONGEST = 2000


def find(passage: Passage) -> Iterator[Leak]:
    text = passage.text
    windows = {
        (at, end): f"{text[max(0, at - _LABEL) : at]}\n{text[at:end]}"
        for at, end in passage.long_words
        if end - at <= _LONGEST
    }
    anchors = list(filter(" ".join(windows.values()).__contains__, _BY_ANCHOR)) if windows else []
    if not anchors:
        return
    for (at, end), window in windows.items():
        names = {_BY_ANCHOR[anchor] for anchor in anchors if anchor in window}
        if names and not passage.is_claimed(at, end):
            yield from _detected(passage, at, end, sorted(names))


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
