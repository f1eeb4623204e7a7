"""The types are part of the API: each marked line is an error, and no other is."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_mypy_catches_mixed_machines_and_unhandled_cases(tmp_path):
    text = Path(__file__).with_name("typing_cases.txt").read_text()
    (tmp_path / "cases.py").write_text(text)
    (tmp_path / "approval.py").write_text((ROOT / "examples/approval.py").read_text())
    words = [sys.executable, "-m", "mypy", "--strict", "cases.py"]
    report = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True).stdout
    expected = {
        ("cases.py", str(number), match[1])
        for number, line in enumerate(text.splitlines(), 1)
        if (match := re.search(r"# expect: (\S+)", line))
    }
    assert set(re.findall(r"^(\S+):(\d+): error: .*\[(\S+)\]$", report, re.M)) == expected, report
