"""The colours of every page and mail. Those of series differ also to colour-blind readers."""

INK = "#1b2430"
MUTED = "#5a6472"
GREY = "#8b95a1"
PALE = "#c9cfd6"
RULE = "#e3e6ea"
WASH = "#f4f5f7"

BLUE = "#1f5f9e"
ORANGE = "#d9730d"
TEAL = "#12917f"
PURPLE = "#8a4fa8"
RED = "#b3261e"
SKY = "#62aee0"
OLIVE = "#8a8a1c"
PINK = "#dd7fae"

SERIES = (BLUE, ORANGE, TEAL, PURPLE, RED, SKY, OLIVE, PINK)

# One hue from dark to light: tiers are ordered, and red, amber and green belong to the status.
TIERS = {"high": "#173f6b", "medium": "#5b93c7", "low": "#c3d7ea"}

# The colour of the words, and of the ground behind them.
STATUSES = {
    "ok": ("#17663a", "#e9f5ee"),
    "watch": ("#845400", "#fff5dc"),
    "action": (RED, "#fdecea"),
    "failed": ("#3b2f4a", "#eeeaf3"),
}
# The lead's steps take the colours of the instruction, which the status does not settle.
USES = {"use": STATUSES["ok"], "caution": STATUSES["watch"], "stop": STATUSES["action"]}
