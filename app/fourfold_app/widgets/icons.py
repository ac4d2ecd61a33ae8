"""Icons from the Phosphor set."""

from functools import cache

from PySide6.QtGui import QIcon

# It has enough contrast on the light and on the dark paper, so that no icon need be redrawn when the theme changes.
GREY = "#7d8590"


@cache
def icon(name: str, colour: str = GREY) -> QIcon:
    import qtawesome

    drawn: QIcon = qtawesome.icon(f"ph.{name}", color=colour, color_active=colour, color_selected=colour)
    return drawn
