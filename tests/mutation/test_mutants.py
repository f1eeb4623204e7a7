from tests.mutation.mutants import KERNEL, mutants_of

SOURCE = '''
LIMIT: Final[int] = 3

@invariant("It is small.")
def is_small(size: Literal["big"]) -> bool:
    """A docstring."""
    if size < LIMIT:
        return Rejected("too_big", f"{size + 1} is too big")
'''


def test_constants_and_decorated_functions_are_mutated_but_not_types_or_wording():
    mutants = mutants_of(KERNEL / "core/sample.py", SOURCE)
    assert [(each.name.partition(" ")[2], bool(each.function)) for each in mutants] == [
        ("LIMIT: 3 -> 4 in LIMIT: Final[int] = 3", False),
        ("is_small: size < LIMIT -> False", True),
        ("is_small: size < LIMIT -> size <= LIMIT", True),
        (
            "is_small: 'too_big' -> 'too_bigx' in Rejected('too_big', f'{size + 1} is too big')",
            True,
        ),
    ]


def test_a_mutant_compiles_with_its_one_change():
    found = []
    for index in range(2):
        names = {}
        exec(mutants_of(KERNEL / "core/sample.py", "pair = 1, 5")[index].compile(), names)
        found.append(names["pair"])
    assert found == [(2, 5), (1, 6)]
