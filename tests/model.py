"""Random git and cm operations on three machines, against a model of whose lines are whose.

The model gives each piece of work a number. Every line that is written must be there at the end,
and must never show where another piece of work is checked out.
"""

import itertools
import random
import re
import shutil
from collections import defaultdict
from dataclasses import dataclass, field

from tests import warm
from tests.world import Machine, Project

# Each machine uses these again and again. A branch is given a name of its own before a push.
NAMES = ("wip", "fix", "feature/pay", "退款")
WEIGHTS = {
    "switch": 12,
    "create": 6,
    "rename": 5,
    "copy": 4,
    "delete": 4,
    "recreate": 3,
    "detach": 3,
    "add_worktree": 2,
    "commit": 4,
    "rebase": 2,
    "squash": 2,
    "stash": 2,
    "clean": 3,
    "move": 2,
    "push": 3,
    "check_out": 6,
    "edit": 14,
    "save": 10,
    "sync": 3,
}
LINE = r"<line \d+>"
# The parts of a brief that say whose they are.
PASSED_ON = r"(?m)^### (?:Decided in|\w+ inherited from) .*\n(?:[^#\n].*\n)*"


class Impossible(Exception):
    """An operation can't be made at the moment."""


@dataclass
class Clone:
    origin: dict  # the work of each branch on the remote
    branches: dict  # the work of each branch here
    trees: list = field(default_factory=list)
    written: dict = field(default_factory=lambda: defaultdict(set))


@dataclass
class Tree:
    clone: Clone
    project: Project
    branch: str | None
    work: int
    started_detached: bool = False


def lines_in(*files):
    texts = (file.read_text("utf-8") for file in files if file.is_file())
    return set(re.findall(LINE, "".join(texts)))


class World:
    def __init__(self, folder, seed):
        self.project_of = {}  # for each piece of work, its remote
        self.chance = random.Random(seed)
        self.numbers = itertools.count()
        self.owner = {}  # the work of each line
        self.log = []
        server = Machine(folder / "server")
        starter = server.project("starter")
        self.notes = server.folder("notes.git")
        self.notes.git("init", "-q", "--bare")
        self.machines = [Machine(folder / name) for name in ("desk", "laptop", "cloud")]
        # Which pushed names each store has heard of.
        self.heard = {holder: set() for holder in (*self.machines, self.notes)}
        self.clones = []
        for name in ("acme", "bakery"):
            remote = server.clone(starter, f"{name}.git", "--bare")
            origin = {"main": next(self.numbers)}
            for machine in self.machines:
                shallow = ("--depth=1", "--no-single-branch") if machine is self.machines[2] else ()
                project = machine.clone(remote, name, *shallow)
                warm.cm(project, "init")
                clone = Clone(origin, dict(origin))
                clone.trees.append(Tree(clone, project, "main", origin["main"]))
                self.clones.append(clone)

    def play(self, count):
        """Make so many operations. One that isn't possible at the moment doesn't count."""
        while len(self.log) < count:
            tree = self.chance.choice(self.chance.choice(self.clones).trees)
            # People stay in one place for a while.
            for _ in range(min(self.chance.randint(1, 8), count - len(self.log))):
                (name,) = self.chance.choices(list(WEIGHTS), list(WEIGHTS.values()))
                self.log.append([name, str(tree.project.root), tree.branch])
                try:
                    getattr(self, name)(tree)
                except Impossible:
                    self.log.pop()
                else:
                    self.check(tree, whole=name in ("switch", "check_out", "save", "sync"))

    def check(self, tree, *, whole):
        cm = tree.project.root / ".cm"
        shown = lines_in(*cm.glob("context/*.md"))
        self.project_of[tree.work] = tree.clone.origin
        brief = (cm / "brief.md").read_text("utf-8") if (cm / "brief.md").is_file() else ""
        for line in re.findall(LINE, "".join(re.findall(PASSED_ON, brief))):
            assert self.project_of[self.owner[line]] is tree.clone.origin, f"{line} is foreign"
        for line in shown | set(re.findall(LINE, re.sub(PASSED_ON, "", brief))):
            assert self.owner[line] == tree.work, f"{line} is misplaced"
        if whole:
            # What is typed after `git clean` stays in that worktree until cm next runs there.
            places = (other.project.root / ".cm/context" for other in tree.clone.trees)
            strays = [f for p in places if not p.is_symlink() for f in p.glob("*.md")]
            assert tree.clone.written[tree.work] <= shown | lines_in(*strays), "a line is missing"

    def finish(self):
        trees = [tree for clone in self.clones for tree in clone.trees]
        for tree in trees:
            warm.cm(tree.project, "save")
        for machine in [*self.machines, *self.machines[:2]]:
            warm.cm(machine.folder("."), "sync", "--remote", self.notes.root)
        for machine in self.machines:
            folders = [
                lines_in(*folder.glob("*.md")) for folder in machine.store.glob("contexts/*/*+*")
            ]
            assert sorted(line for lines in folders for line in lines) == sorted(self.owner)
            works = [{self.owner[line] for line in lines} for lines in folders if lines]
            assert all(len(found) == 1 for found in works), "two pieces of work share a context"
            assert len(works) == len(set(self.owner.values())), "some work has two contexts"
            assert not (machine.store / "kept").exists()
        for tree in trees:
            own = {line for line, work in self.owner.items() if work == tree.work}
            shown = lines_in(*tree.project.root.glob(".cm/context/*.md"))
            assert shown == own, f"{tree.project.root} lacks or misplaces {sorted(shown ^ own)}"

    def git(self, tree, *args):
        self.log[-1].append(args)
        said = tree.project.git(*args).stderr
        assert "please report" not in said and "not saved" not in said, said

    def pick(self, options):
        if not options:
            raise Impossible
        return self.chance.choice(sorted(options))

    def idle(self, clone):
        """Return the branches that no worktree has checked out."""
        return clone.branches.keys() - {tree.branch for tree in clone.trees}

    def free_name(self, tree):
        """Return a name for new work, which may be one that a pushed branch has."""
        pushed = self.heard[tree.project.machine] & tree.clone.origin.keys()
        return self.pick({*NAMES, *pushed} - tree.clone.branches.keys())

    def arrive(self, tree, branch):
        tree.branch, tree.work, tree.started_detached = branch, tree.clone.branches[branch], False

    def switch(self, tree):
        name = self.pick(self.idle(tree.clone))
        self.git(tree, "switch", name)
        self.arrive(tree, name)

    def create(self, tree, name=None):
        name = name or self.free_name(tree)
        self.git(tree, "switch", "-c", name)
        tree.clone.branches[name] = tree.work if tree.started_detached else next(self.numbers)
        self.arrive(tree, name)

    def rename(self, tree, old=None, new=None):
        clone = tree.clone
        old = old or self.pick(clone.branches.keys() - {"main"})
        busy = {other.branch for other in clone.trees}
        new = new or self.pick(set(NAMES) - busy - {old})
        self.git(tree, "branch", "-M", old, new)
        clone.branches[new] = clone.branches.pop(old)
        for other in clone.trees:
            other.branch = new if other.branch == old else other.branch

    def copy(self, tree):
        old = self.pick(tree.clone.branches)
        new = self.pick(set(NAMES) - {other.branch for other in tree.clone.trees} - {old})
        self.git(tree, "branch", "-C", old, new)
        tree.clone.branches[new] = next(self.numbers)

    def delete(self, tree):
        name = self.pick(self.idle(tree.clone) - {"main"})
        self.git(tree, "branch", "-D", name)
        del tree.clone.branches[name]
        return name

    def recreate(self, tree):
        if (name := self.delete(tree)) in NAMES:
            self.create(tree, name)

    def detach(self, tree):
        self.git(tree, "switch", "--detach", self.pick(tree.clone.branches))
        tree.branch = None

    def add_worktree(self, tree):
        clone = tree.clone
        if len(clone.trees) > 2:
            raise Impossible
        project = Project(tree.project.machine, self.new_folder(tree))
        if self.chance.random() < 0.4:
            name = self.pick(self.idle(clone))
            self.git(tree, "worktree", "add", project.root, name)
            clone.trees.append(Tree(clone, project, name, clone.branches[name]))
        else:
            self.git(tree, "worktree", "add", "--detach", project.root)
            clone.trees.append(Tree(clone, project, None, next(self.numbers), True))
        self.check(clone.trees[-1], whole=True)

    def new_folder(self, tree):
        return tree.project.machine.home / f"folder {next(self.numbers)}"

    def commit(self, tree):
        number = next(self.numbers)
        tree.project.write({f"{number}.txt": "text\n"})
        self.git(tree, "add", f"{number}.txt")
        self.git(tree, "commit", "-m", f"Change {number}")

    def rebase(self, tree):
        if self.chance.random() < 0.5:
            name = self.pick(self.idle(tree.clone) - {"main"})
            self.git(tree, "rebase", "--force-rebase", "main", name)
            # Git runs no hook after a rebase that picks nothing.
            warm.cm(tree.project, "cat")
            self.arrive(tree, name)
        else:
            self.git(tree, "rebase", "--force-rebase", "main")

    def squash(self, tree):
        if tree.branch in ("main", None):
            raise Impossible
        self.git(tree, "reset", "--soft", "origin/main")
        self.git(tree, "commit", "--allow-empty", "-m", f"Squash {next(self.numbers)}")

    def stash(self, tree):
        tree.project.write({"README.md": "changed\n"})
        self.git(tree, "stash")
        self.git(tree, "stash", "drop")

    def clean(self, tree):
        link = tree.project.root / ".cm/context"
        if link.exists() and not link.is_symlink():
            raise Impossible  # No hook has run since, so git would delete what was typed.
        self.git(tree, "clean", "-fdx")

    def move(self, tree):
        folder = self.new_folder(tree)
        if tree is tree.clone.trees[0]:
            shutil.move(tree.project.root, folder)
            tree.project.root = folder
            self.git(tree, "worktree", "repair")
        else:
            self.git(tree, "worktree", "move", tree.project.root, folder)
            tree.project.root = folder

    def push(self, tree):
        clone = tree.clone
        if tree.branch in ("main", None) or tree.work in clone.origin.values():
            raise Impossible
        self.rename(tree, tree.branch, f"shared-{next(self.numbers)}")
        self.git(tree, "push", *self.chance.choice([["-u"], []]), "origin", tree.branch)
        clone.origin[tree.branch] = tree.work
        self.heard[tree.project.machine].add(tree.branch)

    def check_out(self, tree):
        clone = tree.clone
        absent = (
            name for name, work in clone.origin.items() if work not in clone.branches.values()
        )
        name = self.pick(set(absent) - clone.branches.keys())
        self.git(tree, "fetch")
        self.git(tree, "switch", name)
        clone.branches[name] = clone.origin[name]
        self.arrive(tree, name)

    def new_line(self, tree):
        line = f"<line {next(self.numbers)}>"
        self.log[-1].append(line)
        self.owner[line] = tree.work
        tree.clone.written[tree.work].add(line)
        return line

    def edit(self, tree):
        folder = tree.project.root / ".cm/context"
        if folder.is_symlink() and not folder.exists():
            raise Impossible  # A sync moved the context, and couldn't find this moved folder.
        folder.mkdir(parents=True, exist_ok=True)
        name = self.chance.choice(["context.md", "context.md", "plan.md"])
        tree.project.type_in(f"- {self.new_line(tree)}\n", folder / name)

    def save(self, tree):
        option = self.chance.choice(["--decision", "--progress", "--todo"])
        warm.cm(tree.project, "save", option, self.new_line(tree))

    def sync(self, tree):
        warm.cm(tree.project, "sync", "--remote", self.notes.root)
        heard = self.heard[tree.project.machine] | self.heard[self.notes]
        self.heard[tree.project.machine], self.heard[self.notes] = heard, set(heard)


def play(folder, seed, count):
    """Return how many lines were written."""
    world = World(folder, seed)
    try:
        world.play(count)
        world.finish()
    except AssertionError as failure:
        failure.add_note("\n".join(map(str, [f"seed {seed}", *world.log])))
        raise
    return len(world.owner)
