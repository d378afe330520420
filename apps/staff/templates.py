"""The staff's plain HTML, which can include the participant's styles and icon."""

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

_LOADER = ChoiceLoader([PackageLoader("apps.staff", "."), PackageLoader("apps.participant", "static")])
TEMPLATES = Environment(loader=_LOADER, autoescape=True, undefined=StrictUndefined)
