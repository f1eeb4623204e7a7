import pytest

from statekeel.grade import Finding, Viewpoint, check_fidelity

FINDINGS = (Finding("minor", "The term is undefined.", 12), Finding("note", "用語 is fine."))
CLARITY = Viewpoint("clarity", 3, FINDINGS)
OTHER = Viewpoint("other", 4)


@pytest.mark.parametrize(
    ("copy", "complaint"),
    [
        ([OTHER, Viewpoint("clarity", 3, FINDINGS[::-1])], None),
        ([OTHER], "was dropped"),
        ([OTHER, CLARITY, CLARITY], "was added"),
        ([OTHER, Viewpoint("clarity", 2, FINDINGS)], "has another level"),
        ([OTHER, Viewpoint("clarity", 3, FINDINGS[:1])], "has other findings"),
        ([OTHER, Viewpoint("clarity", 3, FINDINGS * 2)], "has other findings"),
    ],
)
def test_fidelity_allows_reordering_and_nothing_else(copy, complaint):
    difference = check_fidelity([CLARITY, OTHER], copy)
    assert (difference and difference.message) == (complaint and f"viewpoint 'clarity' {complaint}")
