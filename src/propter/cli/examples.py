from typing import Annotated

from cyclopts import Parameter

import propter


def examples(
    name: Annotated[str | None, Parameter(help="Print this example's file.")] = None, /
) -> None:
    """List the bundled examples, or print one to start your own from."""
    found = propter.examples()
    print(found if name is None else found.text(name).rstrip())
