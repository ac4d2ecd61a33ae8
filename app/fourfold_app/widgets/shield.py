"""Keeps an exception from leaving a method that Qt calls."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, cast


def shielded[Method: Callable[..., Any]](method: Method) -> Method:
    """For every override of a Qt virtual method. Qt crashes if an error leaves one while a painter is open."""

    @wraps(method)
    def call(*arguments: Any) -> Any:
        try:
            return method(*arguments)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return False

    return cast(Method, call)
