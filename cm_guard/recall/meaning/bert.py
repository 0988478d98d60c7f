"""The arithmetic of a BERT encoder, from its weights.

The libraries that hold it either take longer to import than a whole query may, as PyTorch does,
or need an export of the model that its publisher may not offer.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Bert:
    def __init__(self, weights: Mapping[str, Floats], *, layers: int, heads: int, epsilon: float):
        self._weights = weights
        self._layers = layers
        self._heads = heads
        self._epsilon = epsilon

    def states(self, words: Floats, first_position: int) -> Floats:
        """Take the word vectors of texts of one length, and return each word's final state."""
        positions = self._weights["embeddings.position_embeddings.weight"][first_position:]
        segment = self._weights["embeddings.token_type_embeddings.weight"][0]
        states = self._norm("embeddings.LayerNorm", words + positions[: words.shape[1]] + segment)
        for number in range(self._layers):
            layer = f"encoder.layer.{number}"
            attended = self._attention(f"{layer}.attention.self", states)
            states += self._linear(f"{layer}.attention.output.dense", attended)
            states = self._norm(f"{layer}.attention.output.LayerNorm", states)
            inner = _gelu(self._linear(f"{layer}.intermediate.dense", states))
            states += self._linear(f"{layer}.output.dense", inner)
            states = self._norm(f"{layer}.output.LayerNorm", states)
        return states

    def _attention(self, name: str, states: Floats) -> Floats:
        texts, length, _ = states.shape
        query, key, value = (
            self._linear(f"{name}.{part}", states)
            .reshape(texts, length, self._heads, -1)
            .swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = (query * query.shape[-1] ** -0.5) @ key.swapaxes(2, 3)
        scores -= scores.max(axis=-1, keepdims=True)
        np.exp(scores, out=scores)
        mixed: Floats = scores @ value / scores.sum(axis=-1, keepdims=True)
        return mixed.swapaxes(1, 2).reshape(states.shape)

    def _linear(self, name: str, states: Floats) -> Floats:
        # One large product is much quicker than one for each text.
        result = states.reshape(-1, states.shape[-1]) @ self._weights[f"{name}.weight"].T
        result += self._weights[f"{name}.bias"]
        return result.reshape(*states.shape[:-1], -1)

    def _norm(self, name: str, states: Floats) -> Floats:
        result: Floats = states - states.mean(axis=-1, keepdims=True)
        result /= np.sqrt(np.square(result).mean(axis=-1, keepdims=True) + self._epsilon)
        result *= self._weights[f"{name}.weight"]
        result += self._weights[f"{name}.bias"]
        return result


def _gelu(x: Floats) -> Floats:
    """The usual form with tanh, since NumPy has no error function."""
    result: Floats = x * x
    result *= 0.0356774
    result += 0.7978846
    result *= x
    np.tanh(result, out=result)
    result += 1
    result *= x
    result *= 0.5
    return result
