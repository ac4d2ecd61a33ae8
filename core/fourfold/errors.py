"""The one error that bad input raises."""

OUT_OF_MEMORY = "There is not enough memory. Choose fewer columns, or use a frequency table."


class InputError(ValueError):
    """Input that cannot be used. The message names the place and the remedy.

    `field` names the argument at fault, where a form of several numbers needs to mark it.
    """

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field
