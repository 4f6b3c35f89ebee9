"""The pages' templates. Whatever is not marked `safe` in them is escaped."""

from functools import cache

import jinja2

from graphdb_fas.report import lettering, wording
from graphdb_fas.wording import counted, percent, why_empty, why_incomplete


@cache
def template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "wording": wording,
        "why_empty": why_empty,
        "why_incomplete": why_incomplete,
    }
    environment.filters |= {
        "percent": percent,
        "counted": counted,
        "number": wording.number,
        "clipped": wording.clipped,
        "grouped": "{:,}".format,
        "visible": lettering.visible,
    }
    return environment.get_template(name)
