"""Lamplight on old paper, by night and by day. Everything else uses these only through theme variables."""

from textual.theme import Theme

DARK = Theme(
    name="bookwheel",
    primary="#e0a458",
    secondary="#8fb8c9",
    accent="#e0a458",
    foreground="#e6ddcf",
    background="#17140f",
    surface="#1f1b15",
    panel="#2b251d",
    success="#93c47d",
    warning="#e6c15a",
    error="#e8806f",
)
LIGHT = Theme(
    name="bookwheel-light",
    primary="#9a5410",
    secondary="#2f6579",
    accent="#9a5410",
    foreground="#2d261c",
    background="#faf5ea",
    surface="#f2ead9",
    panel="#e5d9c1",
    success="#3b7228",
    warning="#8a6700",
    error="#b03a27",
    dark=False,
)
