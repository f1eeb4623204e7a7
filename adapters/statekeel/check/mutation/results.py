"""What became of each mutant."""

from collections import Counter
from typing import Literal, TypeAlias

from attrs import frozen

Verdict: TypeAlias = Literal["killed", "survived", "crashed", "no_difference", "never_run"]


@frozen
class Mutant:
    """One planted fault. It prints with its place, and a survivor with its trace too.

    It was `killed` if one of the machine's own properties noticed it, and `crashed` if it broke a
    rule of every machine; `rule` is the name. It `survived` if it behaves differently at the last
    of `commands`, and nothing noticed. Otherwise no difference was found, or its code never ran.
    """

    file: str
    line: int
    function: str
    change: str
    verdict: Verdict
    rule: str | None = None
    commands: tuple[object, ...] = ()
    story: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "\n".join(
            [f"{self.file}:{self.line} in {self.function}: {self.change}", *self.story]
        )


@frozen
class MutationReport:
    """The mutants of a machine, in the order of its source."""

    mutants: tuple[Mutant, ...]
    idle: tuple[str, ...]
    """The properties that were never the first to notice a mutant."""
    without_source: tuple[str, ...]
    """The functions that couldn't be mutated."""

    @property
    def counts(self) -> Counter[Verdict]:
        """How many mutants ended in each way."""
        return Counter(mutant.verdict for mutant in self.mutants)

    @property
    def survivors(self) -> list[Mutant]:
        """The mutants that no property noticed."""
        return [mutant for mutant in self.mutants if mutant.verdict == "survived"]

    @property
    def score(self) -> float:
        """Of the mutants that go wrong quietly, the percentage that the properties kill."""
        killed = self.counts["killed"]
        return 100 * killed / (killed + len(self.survivors) or 1)
