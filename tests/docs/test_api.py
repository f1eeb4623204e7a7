import re

from tests.docs import api
from tests.docs.test_manual import PAGES, ROOT
from tests.transcripts import assert_as_kept


def test_the_public_api_is_as_pinned():
    # `make docs` leaves this alone: a line that changes or goes may break someone's program.
    assert_as_kept(api.PIN, api.pinned())


def test_every_module_that_declares_public_names_is_on_the_api_page():
    roots = [ROOT / root / "statekeel" for root in ("kernel", "adapters")]
    declaring = {
        ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
        for root in roots
        for path in root.rglob("*.py")
        if re.search(r"(?m)^__all__", path.read_text())
    }
    assert declaring - {"cli"} == set(api.MODULES)


def test_the_manual_and_the_examples_import_only_public_names():
    for path in (*PAGES, *(ROOT / "examples").rglob("*.py")):
        imports = re.findall(
            r"from statekeel\.([\w.]+) import (\([^)]*\)|[\w, ]+)", path.read_text()
        )
        for module, names in imports:
            if module == "drivers.continuity.langchain":  # Its import is left to the slow tests.
                continue
            modules = {each.removeprefix(f"{module}.") for each in api.MODULES}
            assert set(re.findall(r"\w+", names)) <= {*api.public(module), *modules}, path
