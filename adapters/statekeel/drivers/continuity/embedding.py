"""What dense recall needs of a model, and a small one that runs without PyTorch."""

import os
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Final, TypeAlias

from statekeel.store.extras import needing_extra
from statekeel.store.inputs import InputError

Embedder: TypeAlias = Callable[[Sequence[str]], Sequence[Sequence[float]]]
"""Gives a vector for each text. Vectors are compared by their cosine."""

DEFAULT_MODEL: Final = "Xenova/all-MiniLM-L6-v2"
_MAX_TOKENS: Final = 256


class OnnxEmbedder:
    """A sentence-transformers model with mean pooling, by its Hugging Face name or its folder.

    It must have `tokenizer.json` and `onnx/model.onnx`. No code of the model's is run.
    """

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        with needing_extra("dense", "dense recall"):
            from huggingface_hub import hf_hub_download
            from tokenizers import Tokenizer, Truncation

            onnxruntime = import_module("onnxruntime")  # It has no types.

        def path(name: str) -> str:
            return (
                os.path.join(model, name) if os.path.isdir(model) else hf_hub_download(model, name)
            )

        try:
            tokenizer = Tokenizer.from_file(path("tokenizer.json"))
            self._session = onnxruntime.InferenceSession(
                path("onnx/model.onnx"), providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # The three libraries share no narrower class.
            cause = str(error).strip().partition("\n")[0]
            raise InputError(f"can't load the model {model}: {cause}") from error
        tokenizer.padding, tokenizer.truncation = None, Truncation(_MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._inputs = [each.name for each in self._session.get_inputs()]

    def __call__(self, texts: Sequence[str]) -> list[list[float]]:
        # One at a time: on a CPU, padding costs more than a batch saves.
        return [self._vector(text) for text in texts]

    def _vector(self, text: str) -> list[float]:
        import numpy as np

        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        states = self._session.run(None, {name: inputs[name] for name in self._inputs})[0]
        return list(states[0].mean(axis=0).tolist())
