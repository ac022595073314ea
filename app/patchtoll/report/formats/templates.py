"""HTML from resources/templates/, with every value escaped."""

from patchtoll import __version__, i18n
from patchtoll.bundle import resource_path


def render_template(name: str, **values: object) -> str:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(resource_path("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(name).render(
        _=i18n._, language=i18n.language().replace("_", "-"), version=__version__, **values
    )
