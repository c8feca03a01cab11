import re
import subprocess
import sys
from pathlib import Path

import pytest

from db import FIELDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), flags=re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]+`", "code", page.read_text())
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), anchor


def test_the_index_lists_every_page():
    index = (ROOT / "docs/README.md").read_text()
    assert {page.name for page in PAGES if f"({page.name})" not in index} == {"README.md"}


def test_the_table_of_fields_is_that_of_the_declarations():
    lines = []
    for name, field in FIELDS.items():
        choices = ", ".join(f"`{choice}`" for choice in field.choices)
        meaning = ": ".join(filter(None, (field.meaning, choices)))
        lines.append(f"| `{name}` | {field.unit} | {field.better or ''} | {meaning} |")
    table = "|---|\n" + "\n".join(lines) + "\n\n"
    assert table in (ROOT / "docs/results.md").read_text(), f"docs/results.md needs:\n{table}"


def test_the_python_examples_run(explore, tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    output = subprocess.check_output([sys.executable, "-c", "\n".join(examples)], cwd=tmp_path)
    assert b"siphash-2-4-serial-w64-x1-bare routed" in output
    assert b"siphash-2-4-serial-w64-x2-bare estimated" in output
