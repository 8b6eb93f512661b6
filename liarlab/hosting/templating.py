"""The site's templates. Values are escaped in those that end in .html."""

from pathlib import Path

import jinja2
from nbconvert.filters import markdown2html

TEMPLATES = Path(__file__).with_name("templates")
SCRIPTS = Path(__file__).with_name("scripts")

_environment = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES),
    autoescape=jinja2.select_autoescape(),
    undefined=jinja2.StrictUndefined,
)
_environment.filters["markdown"] = markdown2html


def render(template: str, **values: object) -> str:
    return _environment.get_template(template).render(values)
