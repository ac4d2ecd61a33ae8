"""The one error that bad input raises."""


class InputError(ValueError):
    """Input that cannot be used. The message names the place and the remedy.

    `field` names the entry that a window should mark, where there is one.
    """

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field
