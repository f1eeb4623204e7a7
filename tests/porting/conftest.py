import os
import shutil

import pytest


@pytest.fixture(scope="session")
def node():
    if not (path := shutil.which("node")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Node.js: install nodejs")
    return path
