"""Adds methods that are written in Python to the classes of the extension."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


def method_of(
    name: str, *classes: type, as_property: bool = False, as_staticmethod: bool = False
) -> Callable[[Function], Function]:
    """The generator finds this decorator, and copies the function's signature into the stub."""

    def attach(function: Function) -> Function:
        function.__name__ = name
        member: object = function
        if as_property or as_staticmethod:
            member = property(function) if as_property else staticmethod(function)
        for each in classes:
            setattr(each, name, member)
        return function

    return attach
