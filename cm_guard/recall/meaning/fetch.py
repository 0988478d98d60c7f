"""Getting the model that `cm init --semantic` names. Nothing else in cm downloads one."""

import os
import re
from pathlib import Path

from cm_guard.base.errors import CmError
from cm_guard.recall import DEFAULT_MODEL
from cm_guard.recall.meaning import model

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


def folder_of(name: str) -> Path:
    """Return the folder of a model, given by its name on Hugging Face or by a path."""
    if not _HUB_NAME.fullmatch(name):
        folder = Path(name).expanduser().resolve()
        if not folder.is_dir():
            raise CmError(f"{name} is no folder", fix="give a folder, or a model as OWNER/NAME")
        return folder
    # A folder of the project's must not be able to pass for a model on the hub.
    if name != DEFAULT_MODEL and Path(name).is_dir():
        raise CmError(f"{name} is both a folder and a model's name", fix=f"write ./{name} for it")
    # The settings come first, so that a model of another kind is refused before its weights come.
    model.check(_download(name, model.SETTINGS))
    return _download(name, model.FILES)


def _download(name: str, files: tuple[str, ...]) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, allow_patterns=list(files)))
    except Exception as error:  # The hub's errors and its HTTP library's share no other base.
        reason = str(error).strip().partition("\n")[0]
        raise CmError(
            f"{name} could not be fetched from Hugging Face ({reason})",
            fix="check the name and the network, or give a folder that holds the model",
        ) from None
