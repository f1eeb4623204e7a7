"""A model on an OpenAI-compatible endpoint as a grader."""

import os
import re
from collections.abc import Awaitable, Mapping
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING, Final

import msgspec
from attrs import field, frozen

from statekeel.drivers.grade.prompt import messages_for, schema_for
from statekeel.drivers.grade.stages import (
    AnswerRefused,
    GraderFailed,
    GraderUnavailable,
    Task,
)
from statekeel.host.redaction import storable
from statekeel.worker import RateLimited

if TYPE_CHECKING:
    from openai import AsyncOpenAI

_DEFAULT_KEY: Final = "OPENAI_API_KEY"
_TRUSTED_URL: Final = re.compile(
    r"(https://api\.openai\.com|https?://(localhost|127\.0\.0\.1|\[::1\]))(:\d+)?(/|\Z)", re.I
)
_CONNECT_SECONDS: Final = 20.0
_NOT_ALLOWED: Final = (401, 402, 403, 404)
# Some services tell of a bad key or an empty account with a 400 or a 429.
_OF_THE_ACCOUNT: Final = re.compile(
    r"insufficient[_ ](?:quota|balance|credits?|funds)|credit balance|billing_(?:hard_limit|not_)"
    r"|api[_ ]key[_ ](?:invalid|not valid|expired)|(?:invalid|incorrect)[_ ]api[_ ]key",
    re.I,
)
_CUT_OFF: Final = ("length", "max_tokens", "model_length")
_WHOLE: Final = (None, "", "stop", "eos", "eos_token", "end_turn", "stop_sequence")


class _Part(msgspec.Struct):
    """Some servers give the content in parts. Those that hold reasoning have another type."""

    type: str
    text: str = ""


class _Message(msgspec.Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(msgspec.Struct):
    choices: tuple[_Choice]


class _Error(msgspec.Struct):
    code: int
    message: str = ""


class _LateError(msgspec.Struct):
    """A gateway that has already sent its 200 can tell of an error only in the body."""

    error: _Error


@frozen
class ModelGrader:
    """A stage's grader that asks `model`, with a prompt made from the rubric and `instructions`.

    `base_url` defaults to `OPENAI_BASE_URL`, and then to OpenAI. The key is read from the variable
    named by `api_key_env`, or else from `OPENAI_API_KEY`. That one is never sent to a `base_url`
    other than OpenAI's, `OPENAI_BASE_URL` or one on this computer.
    `options` are further fields of the request, such as `temperature`.

    A call raises `RateLimited` for a 429, and `GraderUnavailable` for a bad key, an empty account,
    an unknown model or a missing extra.
    """

    model: str
    instructions: str = ""
    base_url: str | None = field(default=None, kw_only=True)
    api_key_env: str | None = field(default=None, kw_only=True)
    options: Mapping[str, object] = field(factory=dict, kw_only=True)

    def problem(self) -> str | None:
        """Why the model plainly can't be asked. Nothing is sent to find out."""
        if find_spec("openai") is None:
            return "a model as a stage needs the extra: install statekeel[openai]"
        url, name = self._url(), self.api_key_env or _DEFAULT_KEY
        if url is not None and not re.fullmatch(r"https?://[^\s/]\S*", url, re.I):
            return "the base URL must start with http:// or https://"
        # A key that was pasted here by mistake must not be printed.
        if not re.fullmatch(r"[A-Z_][A-Z0-9_]*|[a-z_]+", name) and name not in os.environ:
            return "api_key_env takes the name of an environment variable, and not the key itself"
        if not self._key() and (self.api_key_env or url is None):
            return f"the environment variable {name} has no API key"
        if not re.fullmatch(r"[ -~]*", self._key()):
            return f"the API key in {name} has a character that no key has"
        if taken := self.options.keys() & {"model", "messages", "stream", "n"}:
            return f"options can't set {min(taken)!r}"
        return None

    def __call__(self, task: Task) -> Awaitable[str]:
        # This much runs on a thread, so that the slow import doesn't stall a host's event loop.
        if problem := self.problem():
            raise GraderUnavailable(f"stage {task.stage!r}: {problem}")
        import openai

        client = openai.AsyncOpenAI(
            base_url=self._url(),
            api_key=self._key() or "none",
            # The stage has its own time-out, and the machine counts the attempts.
            timeout=openai.Timeout(None, connect=_CONNECT_SECONDS),
            max_retries=0,
        )
        return self._ask(client, task)

    async def _ask(self, client: "AsyncOpenAI", task: Task) -> str:
        import openai

        system, user = messages_for(task, self.instructions)
        async with client:
            try:
                response = await client.chat.completions.with_raw_response.create(
                    model=self.model,
                    messages=[
                        {"role": "system", "content": system},
                        {"role": "user", "content": user},
                    ],
                    response_format={
                        "type": "json_schema",
                        "json_schema": {
                            "name": "grade",
                            "strict": True,
                            "schema": schema_for(task),
                        },
                    },
                    extra_body=dict(self.options),
                )
            except openai.APIStatusError as error:
                raise self._ending(error.status_code, error.body, task) from error
            except openai.APIConnectionError as error:
                cause = str(error.__cause__ or "") or error.message
                raise GraderFailed(f"no answer from {client.base_url}: {cause}") from error
        with suppress(msgspec.MsgspecError, UnicodeError, RecursionError):
            late = msgspec.json.decode(response.content, type=_LateError).error
            raise self._ending(late.code, late.message, task)
        return self._answer_in(response.content)

    def _ending(self, status: int, body: object, task: Task) -> Exception:
        said = body.get("message") if isinstance(body, dict) else None
        cause = self._storable(f"HTTP {status}: {said or body}")
        if status in _NOT_ALLOWED or (status in (400, 429) and _OF_THE_ACCOUNT.search(str(body))):
            hint = "" if self._key() else "; no key was sent, so name one with api_key_env"
            told = f"stage {task.stage!r}: can't use {self.model!r}: {cause}"
            return GraderUnavailable(told + hint * (status == 401))
        return RateLimited(cause) if status == 429 else GraderFailed(cause)

    def _answer_in(self, body: bytes) -> str:
        try:
            (choice,) = msgspec.json.decode(body, type=_Completion).choices
        except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
            start = self._storable(" ".join(body[:4096].decode(errors="replace").split()))
            raise GraderFailed(f"the reply is not a chat completion ({error}): {start}") from None
        if choice.finish_reason in _CUT_OFF:
            raise AnswerRefused("the answer was cut off by the token limit")
        if choice.message.refusal:
            raise GraderFailed(f"the model declined: {choice.message.refusal}")
        if choice.finish_reason not in _WHOLE:
            raise GraderFailed(f"the answer was ended early: {choice.finish_reason}")
        if isinstance(content := choice.message.content, list):
            return "".join(part.text for part in content if part.type == "text")
        return content or ""

    def _storable(self, text: str) -> str:
        key = self._key()  # Its variable may have a name that doesn't look like a secret's.
        return storable(text.replace(key, "***") if len(key) >= 4 else text)

    def _url(self) -> str | None:
        return os.environ.get("OPENAI_BASE_URL") if self.base_url is None else self.base_url

    def _key(self) -> str:
        is_usual = self.base_url in (None, os.environ.get("OPENAI_BASE_URL"))
        if not (self.api_key_env or is_usual or _TRUSTED_URL.match(self.base_url or "")):
            return ""  # Another company's server must not get the key to an OpenAI account.
        return os.environ.get(self.api_key_env or _DEFAULT_KEY, "").strip()
