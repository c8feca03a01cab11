"""Packs the content, the scripts, the styles and plotly.js into one file."""

from base64 import b64encode
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from .content import Content
from .metrics import GOALS, METRICS

HERE = Path(__file__).parent


def render(content: Content) -> str:
    environment = Environment(
        loader=FileSystemLoader(HERE), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "default": vars}
    columns = [*content.fields, "is_own", "core", "curve", "export"]
    # Lists of cells are a third of the size of objects, which repeat every field's name.
    cells = [[row[name] for name in columns] for row in content.rows]
    data = vars(content) | {"rows": cells, "columns": columns, "metrics": METRICS, "goals": GOALS}
    del data["tables"], data["steps"], data["command"]  # only the template needs these
    return environment.get_template("page.html").render(
        content=content, metrics=METRICS, data=data, modules=_modules(), plotly=get_plotlyjs()
    )


def _modules() -> dict[str, str]:
    """An import map, by which the scripts import each other though they are no files."""
    scripts = sorted((HERE / "scripts").glob("*.js"))
    encoded = {path.name: b64encode(path.read_bytes()).decode() for path in scripts}
    return {f"dashboard/{n}": f"data:text/javascript;base64,{e}" for n, e in encoded.items()}
