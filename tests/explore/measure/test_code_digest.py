"""The stripping of comments and docstrings, against Python's own parser."""

import ast

from explore.measure.code_digest import EVERY_SOURCE, ROOT, without_prose


def sources():
    for name in EVERY_SOURCE:
        path = ROOT.joinpath(*name.split("."))
        yield from path.rglob("*.py") if path.is_dir() else [path.with_suffix(".py")]


def constants_and_names(source):
    """Every name and constant of the code, but for docstrings."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
    constants = [n.value for n in nodes if isinstance(n, ast.Constant) and id(n) not in docstrings]
    lines = [line for text in constants if isinstance(text, str) for line in text.splitlines()]
    words = [word for line in lines for word in line.split() if word.isalnum()]
    return {*words, *(node.id for node in nodes if isinstance(node, ast.Name))}


def test_no_code_of_this_project_is_taken_for_prose():
    for path in sources():
        source = path.read_text()
        code = without_prose(source)
        assert [word for word in constants_and_names(source) if word not in code] == [], path


def test_prose_goes_and_strings_stay():
    plain = 'def f(x):\n    return x + "# kept" + \'"\'\n'
    wordy = '''"""A module.\n\nIt's long."""\n\n# It's a "comment".\n'''
    wordy += 'def f(x):  # why\n    """Doc."""\n\n'
    assert without_prose(wordy + plain.partition("\n")[2]) == without_prose(plain) == plain.strip()
