"""An embedding model in a folder, as sentence-transformers saves one. Only data is read."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer, Truncation

from cm_guard.base import cache
from cm_guard.base.errors import CmError
from cm_guard.recall.meaning import weights
from cm_guard.recall.meaning.bert import Bert, Floats

SETTINGS = ("config.json", "modules.json", "1_Pooling/config.json")
FILES = (*SETTINGS, "tokenizer.json", "model.safetensors")
_WORDS = "embeddings.word_embeddings.weight"
_MOST_TOKENS, _MOST_CHARACTERS = 128, 2000
_TOKENS_AT_ONCE = 512
_ANOTHER = "choose a BERT or XLM-RoBERTa model for sentence-transformers, with model.safetensors"


def check(folder: Path) -> None:
    """Refuse a model whose settings ask for arithmetic that `Bert` lacks."""
    with _reading(folder):
        config, modules, pooling = (_json(folder / name) for name in SETTINGS)
        if config["model_type"] not in ("bert", "xlm-roberta"):
            raise ValueError(f"it is of the kind {config['model_type']}")
        steps = {module["type"].rpartition(".")[2] for module in modules}
        if (
            config["hidden_act"] != "gelu"
            or config.get("position_embedding_type", "absolute") != "absolute"
            or not steps <= {"Transformer", "Pooling", "Normalize"}
            or pooling["pooling_mode_cls_token"] == pooling["pooling_mode_mean_tokens"]
        ):
            raise ValueError("it has layers that cm can't run")


def load(folder: Path) -> "Model":
    check(folder)
    with _reading(folder):
        model = Model(folder)
        model.vectors(["A weight that is missing shows only in use."])
    return model


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The libraries raise plain ones for a damaged file.
        raise CmError(f"the model in {folder} can't be used ({error})", fix=_ANOTHER) from None


class Model:
    def __init__(self, folder: Path) -> None:
        self.stamp = f"{folder} {cache.stamp(folder / 'model.safetensors')}"
        config, _, pooling = (_json(folder / name) for name in SETTINGS)
        self._width = config["hidden_size"]
        self._first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        self._first_token_only = pooling["pooling_mode_cls_token"]
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        stored = weights.mapped(folder / "model.safetensors")
        # The words are most of the file, and a text needs few of them.
        self._words = stored.pop(_WORDS)
        self._bert = Bert(
            {name: weights.floats(array) for name, array in stored.items()},
            layers=config["num_hidden_layers"],
            heads=config["num_attention_heads"],
            epsilon=config["layer_norm_eps"],
        )

    def vectors(self, texts: Sequence[str]) -> Floats:
        """Return a vector of length 1 for each text."""
        found = np.zeros((len(texts), self._width), np.float32)
        cut = Truncation(max_length=_MOST_TOKENS)
        # A command line can hold bytes that are no text.
        starts = (text[:_MOST_CHARACTERS].encode(errors="replace").decode() for text in texts)
        tokens = [self._tokenizer.encode(text, padding=None, truncation=cut).ids for text in starts]
        by_length = sorted(range(len(texts)), key=lambda at: len(tokens[at]))
        # Texts of one length need no padding.
        for length, group in groupby(by_length, key=lambda at: len(tokens[at])):
            places, step = list(group), _TOKENS_AT_ONCE // length
            for start in range(0, len(places), step):
                batch = places[start : start + step]
                found[batch] = self._pooled([tokens[at] for at in batch])
        return found

    def _pooled(self, texts: Sequence[Sequence[int]]) -> Floats:
        words = weights.floats(self._words[np.array(texts)])
        states = self._bert.states(words, self._first_position)
        pooled: Floats = states[:, 0] if self._first_token_only else states.mean(axis=1)
        pooled /= np.linalg.norm(pooled, axis=1, keepdims=True)
        return pooled


def _json(file: Path) -> Any:
    return json.loads(file.read_bytes())
