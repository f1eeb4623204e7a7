"""What dense recall needs of a model, and a small one that runs without PyTorch."""

import os
import re
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Final, Literal, TypeAlias, TypeVar, get_args

import msgspec

from statekeel.extras import needing_extra
from statekeel.inputs import InputError

Embedder: TypeAlias = Callable[[Sequence[str]], Sequence[Sequence[float]]]
"""Gives a vector for each text. Vectors are compared by their cosine.

If it also has a method `embed_query`, from a text to a vector, queries go to that.
"""

Pooling: TypeAlias = Literal["mean", "cls", "max", "lasttoken"]
T = TypeVar("T")

DEFAULT_MODEL: Final = "Xenova/all-MiniLM-L6-v2"
# The default is a conversion of this, without the files that say how to use it.
_ORIGINAL: Final = "sentence-transformers/all-MiniLM-L6-v2"
_MAX_TOKENS: Final = 256
# Some models were trained with prefixes, and say so only in their names or their model cards.
_HAS_PREFIXES: Final = re.compile(
    r"""(?i)["'`](search_)?query: |represent this sentence|(?<![a-z0-9])(e5|bge(?!-m3)|nomic)-"""
)


class _Settings(msgspec.Struct):
    """What is needed of a model's several files of settings."""

    base: str = msgspec.field(name="_name_or_path", default="")
    max_seq_length: int | None = None
    do_lower_case: bool = False
    prompts: dict[str, str] = {}
    default_prompt_name: str | None = None


class _Module(msgspec.Struct):
    path: str
    type: str


class OnnxEmbedder:
    """A sentence-transformers model, by its Hugging Face name or its folder.

    It must have `tokenizer.json` and `onnx/model.onnx`. No code of the model's is run. Its pooling
    and its prefixes are those that its own files declare, unless they are given here. Raises
    `InputError` if it can't be loaded, or if they are neither declared nor given.
    """

    def __init__(
        self,
        model: str = DEFAULT_MODEL,
        *,
        pooling: Pooling | None = None,
        query_prefix: str | None = None,
        document_prefix: str | None = None,
    ) -> None:
        with needing_extra("dense", "dense recall"):
            from tokenizers import Tokenizer, Truncation

            onnxruntime = import_module("onnxruntime")  # It has no types.
            files = _Files(model)
        try:
            tokenizer = Tokenizer.from_file(files.path("tokenizer.json"))
            is_default = model == DEFAULT_MODEL or files.settings("config").base == _ORIGINAL
            if query_prefix is None and document_prefix is None and not is_default:
                query_prefix, document_prefix = files.prefixes()
            self._prefixes = query_prefix or "", document_prefix or ""
            self._pooling = pooling or files.pooling(default="mean" if is_default else None)
            if self._pooling not in get_args(Pooling):
                raise ValueError(f"its pooling, {self._pooling}, is none of {get_args(Pooling)}")
            self._input = files.settings("sentence_bert_config")
            self._session = onnxruntime.InferenceSession(
                files.path("onnx/model.onnx"), providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # The three libraries share no narrower class.
            cause = str(error).strip().partition("\n")[0]
            raise InputError(f"can't load the model {model}: {cause}") from error
        tokenizer.padding = None
        tokenizer.truncation = Truncation(self._input.max_seq_length or _MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._inputs = [each.name for each in self._session.get_inputs()]

    def __call__(self, texts: Sequence[str]) -> list[list[float]]:
        """The vectors of some documents."""
        # One at a time: on a CPU, padding costs more than a batch saves.
        return [self._vector(self._prefixes[1] + text) for text in texts]

    def embed_query(self, text: str) -> list[float]:
        """The vector of a query."""
        return self._vector(self._prefixes[0] + text)

    def _vector(self, text: str) -> list[float]:
        import numpy as np

        text = text.lower() if self._input.do_lower_case else text
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        states = self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0]
        if self._pooling in ("cls", "lasttoken"):
            return list(states[0 if self._pooling == "cls" else -1].tolist())
        return list((states.max(0) if self._pooling == "max" else states.mean(0)).tolist())


class _Files:
    """A model's files, in a folder or on the hub."""

    def __init__(self, model: str) -> None:
        from huggingface_hub import hf_hub_download

        self._model, self._download = model, hf_hub_download

    def path(self, name: str) -> str:
        is_local = os.path.isdir(self._model)
        return os.path.join(self._model, name) if is_local else self._download(self._model, name)

    def settings(self, name: str) -> _Settings:
        return self._json(f"{name}.json", _Settings) or _Settings()

    def pooling(self, default: str | None) -> str:
        folder = "1_Pooling"
        for module in self._json("modules.json", list[_Module]) or ():
            kind = module.type.rpartition(".")[2]
            folder = module.path if kind == "Pooling" else folder
            if kind not in ("Transformer", "Pooling", "Normalize"):
                raise ValueError(f"it has a {kind} layer, which OnnxEmbedder can't run")
        found = self._json(f"{folder}/config.json", dict[str, object]) or {}
        if found.get("include_prompt") is False:
            raise ValueError("it leaves its prefixes out of its pooling, which OnnxEmbedder can't")
        flags = (key for key, is_on in found.items() if is_on and key.startswith("pooling_mode_"))
        modes = [re.sub("^pooling_mode_|_tokens?$", "", each) for each in flags]
        if not (mode := found.get("pooling_mode") or "+".join(modes) or default):
            raise ValueError("it doesn't declare its pooling; give OnnxEmbedder `pooling=`")
        return str(mode)

    def prefixes(self) -> tuple[str, str]:
        settings = self.settings("config_sentence_transformers")
        prompts = settings.prompts
        if any(prompts.values()):
            default = prompts.get(settings.default_prompt_name or "")
            documents = (
                prompts[key] for key in ("document", "passage", "corpus") if key in prompts
            )
            if (query := prompts.get("query", default)) is not None:
                return query, next(documents, default or "")
        else:
            about = (Path(self._model).name, self.settings("config").base, self._text("README.md"))
            if not _HAS_PREFIXES.search(" ".join(about)):
                return "", ""
        raise ValueError(
            "it seems to need prefixes, and doesn't declare which; give OnnxEmbedder "
            '`query_prefix=` and `document_prefix=`, which may be ""'
        )

    def _json(self, name: str, kind: type[T]) -> T | None:
        text = self._text(name)
        return msgspec.json.decode(text, type=kind) if text else None

    def _text(self, name: str) -> str:
        from huggingface_hub.errors import EntryNotFoundError

        try:
            return Path(self.path(name)).read_text(encoding="utf-8-sig")
        except (FileNotFoundError, EntryNotFoundError):
            return ""
