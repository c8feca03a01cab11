"""The stripping of comments and docstrings, against Python's own parser."""

import ast
from io import StringIO
from tokenize import COMMENT, generate_tokens

from explore.measure.code_digest import EVERY_SOURCE, ROOT, without_prose


def sources():
    for name in EVERY_SOURCE:
        path = ROOT.joinpath(*name.split("."))
        yield from path.rglob("*.py") if path.is_dir() else [path.with_suffix(".py")]


def code_tokens(source):
    """The text of every token, but for comments and docstrings."""
    statements = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Expr))
    docstrings = {node.lineno for node in statements if isinstance(node.value, ast.Constant)}
    lines = source.splitlines()
    for kind, text, (line, column), (last, _), _ in generate_tokens(StringIO(source).readline):
        if kind == COMMENT:
            lines[line - 1] = lines[line - 1][:column]
        elif text.startswith('"""') and line in docstrings:
            lines[line - 1 : last] = [""] * (last - line + 1)
    return "\n".join(lines).split()


def test_the_prose_of_this_project_goes_and_all_its_code_stays():
    for path in sources():
        source = path.read_text()
        assert without_prose(source).split() == code_tokens(source), path


def test_prose_goes_and_strings_stay():
    plain = 'def f(x):\n    return x + "# kept" + \'"\'\n'
    wordy = '''"""A module.\n\nIt's long."""\n\n# It's a "comment".\n'''
    wordy += 'def f(x):  # why\n    """Doc."""\n\n'
    assert without_prose(wordy + plain.partition("\n")[2]) == without_prose(plain) == plain.strip()
