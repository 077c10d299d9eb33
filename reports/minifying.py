"""A site keeps a page a night, so a page loses what only helps a person to read its source."""

import re

# Text and values are escaped, so any quote or angle bracket here is the templates' own.
NEEDLESS_IN_HTML = (
    (r"(?<=>)\n+(?=<)", ""),
    (r"</(?:td|th|tr|li|dt|dd)>", ""),
    (r'="([\w#%.:;-]+)"(?=[ >])', r"=\1"),
)
NEEDLESS_IN_CSS = (
    (r"(?s)/\*.*?\*/", ""),
    (r"\s+", " "),
    (r" ?([{};,>]) ?|(:) ", r"\1\2"),
    (r";}", "}"),
)


def minified(page: str) -> str:
    page = re.sub(r"(?s)<style>.*?</style>", lambda css: _without(NEEDLESS_IN_CSS, css[0]), page)
    return _without(NEEDLESS_IN_HTML, page)


def _without(needless: tuple[tuple[str, str], ...], text: str) -> str:
    for pattern, replacement in needless:
        text = re.sub(pattern, replacement, text)
    return text
