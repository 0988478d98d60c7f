"""What a worktree shows: the link to its context and the generated files.

The ordinary path makes a view and keeps it in the worktree's state. The hot path shows a
kept view again for as long as everything that it was made from is unchanged.
"""

import os

from cm_guard.base import atomic, cache, layout
from cm_guard.base.errors import CmError
from cm_guard.git import quick

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypedDict

    class View(TypedDict):
        home: str  # the store
        project: str  # the folder of the project's contexts
        context: str  # the folder of the context
        branch: str | None
        commit: str | None
        stored: list[str]  # the store's files that went into the brief
        sources: list[object]  # what `sources` gave before the brief was made
        files: dict[str, bytes]  # generated files, by their path from the root
        copies: list[str]  # those of them that only repeat something, for an agent or a shell
        remark: str  # what to say on arriving here

    # "shown": the view in use. "views": the latest for each recent branch, overrides aside.
    # "override": whether `cm switch` chose it. "marks", "watch" and "quiet": see their users.
    State = dict[str, Any]

_GLANCE = 400
_LEDGER_SIZE = 2**18


def sources(root: str, common_dir: str, branch: str | None, stored: list[str]) -> list[object]:
    """Identify everything that a view depends on, the commit aside."""
    return [
        # A new version of cm, or another store, makes another view.
        cache.stamp(__file__),
        quick.chosen_store(common_dir) or os.path.expanduser("~"),
        quick.own_config(common_dir, branch),
        cache.brief_sources(root),
        [cache.stamp(file) for file in stored],
    ]


def is_outdated(root: str, common_dir: str, view: "View") -> bool:
    return view["sources"] != sources(root, common_dir, view["branch"], view["stored"])


def is_current(root: str, common_dir: str, view: "View", left: "View | None" = None) -> bool:
    """Return whether a view's sources are unchanged and no context holds an unsaved edit.

    A checkout has no time to look at thousands of contexts. It names the view that it `left`,
    and looks at that one's and at those saved most recently.
    """
    saved = cache.load(f"{view['home']}/{layout.SAVED}/{os.path.basename(view['project'])}")
    paths = list(saved)[-_GLANCE:] if left else list(saved)
    paths += [f"{os.path.basename(v['context'])}/{layout.CONTEXT}" for v in (view, left) if v]
    return not is_outdated(root, common_dir, view) and all(
        cache.stamp(f"{view['project']}/{path}") == saved.get(path) for path in paths
    )


def foreign(root: str, view: "View") -> dict[str, bytes]:
    """Return the content of each generated file that is not as cm wrote it, or is missing."""
    ledger = cache.content(f"{view['home']}/{layout.GENERATED}")
    places = [*(f"{root}/{path}" for path in view["files"]), f"{view['home']}/{layout.CURRENT}"]
    found = ((place, cache.content(place)) for place in places)
    return {place: data for place, data in found if not data or _entry(data) not in ledger}


def vouch(view: "View") -> None:
    """Record that cm made these files, before any is written."""
    file = f"{view['home']}/{layout.GENERATED}"
    ledger = cache.content(file)
    if len(ledger) > _LEDGER_SIZE:
        atomic.write(file, ledger[-_LEDGER_SIZE // 2 :], sync=False)
    # Appending loses nothing when two worktrees do it at once.
    with open(file, "ab") as handle:
        handle.write(b"".join({_entry(data) for data in view["files"].values()}))


def show(root: str, state: "State", view: "View", *, arrived: bool) -> None:
    """Put a view in place. `current.md` follows the worktree that last `arrived` somewhere."""
    current = f"{view['home']}/{layout.CURRENT}"
    places = {f"{root}/{path}": data for path, data in view["files"].items()}
    paths = (layout.CONTEXT_LINK, *view["files"])
    for folder in {path.rsplit("/", n)[0] for path in paths for n in range(1, path.count("/") + 1)}:
        if os.path.islink(f"{root}/{folder}"):
            raise CmError(f"{folder} is a link, and cm writes through none", fix="make it a folder")
    brief = f"{root}/{layout.BRIEF}"
    if brief in places and (arrived or cache.content(current) in (b"", cache.content(brief))):
        places[current] = places[brief]
    atomic.link(f"{root}/{layout.CONTEXT_LINK}", view["context"])
    for place, data in places.items():
        if (old := cache.content(place)) != data:
            # Renaming over a file makes ext4 write it out at once, which would be most of a
            # checkout's time. Like the files that git checks out, a copy may be absent a moment.
            if old and place[len(root) + 1 :] in view["copies"]:
                os.unlink(place)
            atomic.write(place, data, sync=False)
    state["shown"] = view
    if view["branch"] and not state.get("override"):
        cache.keep(state.setdefault("views", {}), view["branch"], view)


def _entry(data: bytes) -> bytes:
    return f"{cache.checksum(data).hex()}\n".encode()
