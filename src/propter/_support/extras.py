"""Optional dependencies."""

from importlib.util import find_spec

from propter._support.errors import InputError


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    missing = [module for module in modules if find_spec(module) is None]
    if missing:
        raise InputError(
            f"{purpose} needs {missing[0]}, which is not installed. In propter's source folder, "
            f"run: pip install '.[{extra}]'  (or: pip install {' '.join(missing)})"
        )
