"""Keeps an exception from leaving a method that Qt calls."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])


def shielded(method: Method) -> Method:
    """For every override of a Qt virtual method. On Python 3.11 PySide crashes if an error such as 1/0 leaves one."""

    @wraps(method)
    def call(*arguments: Any) -> Any:
        try:
            return method(*arguments)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return False

    return cast(Method, call)
