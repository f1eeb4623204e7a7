"""The counts and the order of a case, which are fixed when it opens."""

from typing import Final, Literal

from attrs import frozen

from statekeel.rectification.evidence import MAX_TEXT, is_blank
from statekeel.rectification.prompts import SHIPPED

Stage = Literal["probes", "refresh", "domains", "occupation", "holdout", "targeted"]

OCCUPATION: Final = "occupation"
_MAX_MOVING_ANSWERS: Final = 15  # With more, a share's numerator could pass 2^53.
_MAX_COUNT: Final = 100
_MUST_FOLLOW: Final[dict[Stage, tuple[Stage, ...]]] = {
    "refresh": ("probes",),
    "holdout": ("domains", "occupation"),
    "targeted": ("probes", "refresh", "domains", "occupation", "holdout"),
}


@frozen
class Quorum:
    """So many dated events, in so many domains. The holdout's don't count."""

    events: int
    domains: int

    def __str__(self) -> str:
        return f"{self.events} dated events in {self.domains} domains"


@frozen
class Policy:
    """What a case asks, in what order, and how much evidence adopting and confirming need."""

    domains: tuple[str, ...] = (
        "education",
        "relocation",
        "relationship",
        "career",
        "finance",
        "health",
        "family",
    )
    holdout: str | None = "health"
    order: tuple[Stage, ...] = ("probes", "refresh", "domains", "occupation", "holdout", "targeted")
    """What follows the opening and dated collection. A stage that is left out doesn't happen."""
    to_adopt: Quorum = Quorum(3, 2)
    to_confirm: Quorum = Quorum(4, 3)
    confirm_range_minutes: int = 5
    confirm_lead_points: int = 20
    max_moving_answers: int = 10
    max_answers: int = 20
    elimination_gap: int = 3
    max_failures: int = 3
    language: Literal["en", "zh"] = "en"
    prompts: tuple[tuple[str, str], ...] = ()
    """Keys and texts of the host's own, which outrank the shipped ones."""

    def prompt(self, key: str) -> str:
        """Empty if there is none."""
        return dict(self.prompts).get(key, SHIPPED[self.language].get(key, ""))

    def can_speak_of(self, domain: str) -> bool:
        """Whether it has the words for a question about that domain."""
        return domain != OCCUPATION and bool(self.prompt(f"topic:{domain}"))

    def problem(self) -> str | None:
        """Why a case can't use it, or None if it can."""
        counts = (
            *(self.to_adopt.events, self.to_adopt.domains, self.max_answers, self.max_failures),
            *(self.to_confirm.events, self.to_confirm.domains, self.elimination_gap),
            *(self.confirm_range_minutes, self.confirm_lead_points),
        )
        if not all(1 <= count <= _MAX_COUNT for count in counts):
            return f"a policy's counts are from 1 to {_MAX_COUNT}"
        if not 1 <= self.max_moving_answers <= _MAX_MOVING_ANSWERS:
            return f"max_moving_answers is from 1 to {_MAX_MOVING_ANSWERS}"
        for names in (self.domains, self.order, [key for key, _ in self.prompts]):
            if not len(set(names)) == len(names) <= _MAX_COUNT:
                return f"a policy has at most {_MAX_COUNT} domains, stages or prompts, each once"
        if not all(
            not is_blank(text) and len(key + text) <= MAX_TEXT for key, text in self.prompts
        ):
            return f"a prompt isn't blank, and with its key has at most {MAX_TEXT:,} characters"
        for index, stage in enumerate(self.order):
            for later in self.order[index + 1 :]:
                if later in _MUST_FOLLOW.get(stage, ()):
                    return f"{stage} must come after {later}"
        if "refresh" in self.order and "probes" not in self.order:
            return "refresh must come after probes"
        return None
