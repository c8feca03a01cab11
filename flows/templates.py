"""The Jinja templates of scripts and sources."""


def render(package: str, template: str, /, **values: object) -> bytes:
    """The file `templates/TEMPLATE.jinja` of a package, filled in."""
    from jinja2 import Environment, PackageLoader, StrictUndefined  # `list` needs none

    templates = Environment(
        loader=PackageLoader(package),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return templates.get_template(f"{template}.jinja").render(values).encode()
