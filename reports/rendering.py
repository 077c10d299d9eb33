"""Templates to text, and charts to pictures."""

from functools import cache
from importlib.resources import files
from typing import Any

import resvg_py
from jinja2 import Environment, PackageLoader, StrictUndefined

from riskward.reports.charts import palette
from riskward.reports.charts.paths import Paths
from riskward.reports.charts.shapes import Chart
from riskward.reports.i18n.translator import NOT_SHOWN, Translator, number, percent
from riskward.template_cache import template_cache

# Over two pixels to the point on a phone. Drawing takes time by the pixel.
ZOOM = 1.5


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("riskward.reports"),
        autoescape=True,
        bytecode_cache=template_cache(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(palette=palette, Paths=Paths)
    environment.filters["number"] = lambda value: NOT_SHOWN if value is None else number(value)
    environment.filters["percent"] = lambda share: NOT_SHOWN if share is None else percent(share)
    # Inside <style>, only CSS's own escapes keep a name from ending its string, or the element.
    environment.filters["css_text"] = lambda text: "".join(f"\\{ord(c):06x}" for c in text)
    return environment


def render(template: str, words: Translator, /, **context: Any) -> str:
    """Render a template of `templates/`, in which `say` is the translator."""
    return _environment().get_template(template).render(say=words, **context)


def picture(chart: Chart) -> bytes:
    """Draw a chart's plot and ticks as a PNG, for mail. Its words stay in the HTML around it.

    Only the packaged digits are used, so a server needs no fonts.
    """
    svg = _environment().get_template("picture.svg.j2").render(chart=chart)
    font = files("riskward.reports").joinpath("fonts", "digits.ttf")
    return resvg_py.svg_to_bytes(
        svg_string=svg,
        zoom=ZOOM,
        background="white",
        skip_system_fonts=True,
        font_files=[str(font)],
    )
