"""A check for the parameters of components."""


def require_range(low: int, high: int | None = None, **arguments: int) -> None:
    """Raises `ValueError` unless each of the `arguments` is an integer from `low` to `high`."""
    for name, value in arguments.items():
        if not isinstance(value, int) or value < low or (high is not None and value > high):
            valid = f"of {low} or more" if high is None else f"from {low} to {high}"
            raise ValueError(f"{name} must be an integer {valid}, not {value!r}")
