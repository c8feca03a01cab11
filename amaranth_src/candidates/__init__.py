"""The round-two SHA-3 candidates, in the architectures of Tillich et al.

Each module here is one `--algo`, with `-` for `_`, and defines `CANDIDATE`. What they share is in
`common`.
"""

from pkgutil import iter_modules

ENTRIES = {
    module.name.replace("_", "-"): f"candidates.{module.name}:CANDIDATE"
    for module in iter_modules(__path__)
    if not module.ispkg
}
