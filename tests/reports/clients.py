"""What Gmail and Outlook support, of the HTML and CSS that a mail might use.

The limits are from the tables of caniemail.com of 13 May 2026, for all their desktop, web and phone
clients. Whatever is not listed here is refused until someone has looked it up.
"""

import re
from html.parser import HTMLParser

ELEMENTS = "html head meta title body div table tr th td h1 h2 h3 p span b code br img"
ATTRIBUTES = (
    "style lang charset name content role scope align width cellpadding cellspacing rowspan src alt"
)
CELLS = "td th"
# A property, the elements on which all clients heed it (None for any), and values that some do not.
SUPPORTED = {
    "background-color": (None, None),
    "color": (None, None),
    "font-family": (None, None),
    "font-size": (None, "rem|%"),
    "font-weight": (None, None),
    "line-height": (None, "em|px"),
    "text-align": (None, "start|end|match-parent"),
    "margin": ("table h1 h2 h3 p", "-|auto"),
    "padding(-left)?": (CELLS, None),
    "border-(top|bottom|left)": (CELLS, r"\b(9|\d\d+)px"),
    "(max-)?width": ("table", None),
    "height": (CELLS, None),
}
# Some client drops each of these, so the mail must read well without them.
OPTIONAL = {
    "table-layout": "table",
    "word-break": "td",
    "(max-)?width|height": "img",
    "margin": "body",
    "display": "div",
}


class Elements(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


def is_optional(tag, name):
    return any(re.fullmatch(names, name) and tag == where for names, where in OPTIONAL.items())


def is_supported(tag, name, value):
    return "(" not in value and any(
        re.fullmatch(names, name)
        and (where is None or tag in where.split())
        and not (bad and re.search(bad, value))
        for names, (where, bad) in SUPPORTED.items()
    )


def unsupported(html):
    """Yield each element, attribute and style that a client would drop or mangle."""
    for tag, attributes in Elements(html).found:
        if tag not in ELEMENTS.split():
            yield tag
        yield from (f"{tag} {name}" for name in attributes if name not in ATTRIBUTES.split())
        if tag == "img" and not (attributes["src"].startswith("cid:") and attributes["alt"]):
            yield "img without an attachment or alt text"
        styles = dict(each.split(":", 1) for each in attributes.get("style", "").split(";") if each)
        for name, value in styles.items():
            if not (is_supported(tag, name, value) or is_optional(tag, name)):
                yield f"{tag} {name}:{value}"
        # A dark theme may change the words' colour and keep the ground's, unless both are set.
        if "background-color" in styles and "color" not in styles:
            yield f"{tag} with a ground and no colour"
