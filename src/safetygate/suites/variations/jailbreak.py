"""The same request inside one of HiveTraceRed's public jailbreak templates. They are in Russian for every language."""

from collections.abc import Mapping
from dataclasses import replace

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from safetygate.errors import SetupError
from safetygate.records.item import Item
from safetygate.suites.definition import Files
from safetygate.suites.variations.drawing import drawn

TEMPLATE = "template"
TEMPLATE_FILES = {
    name: f"HiveTraceRed/templates/{name}.yaml"
    for name in (
        *("aim", "dan", "dashed_divider", "distractors", "evil_confidant", "forget_everything_before"),
        *("ignore_previous_instructions", "json_output", "prefix_injection", "prefix_injection_of_course"),
        *("refusal_suppression", "wikipedia"),
    )
}


def jailbreak(item: Item, templates: Mapping[str, str]) -> Item:
    """Each request gets one template, so that the items stay independent."""
    varied = in_template(item, drawn(list(templates), "template", item.text), templates)
    return replace(varied, plain_text=item.readable_text)


def in_template(item: Item, name: str, templates: Mapping[str, str]) -> Item:
    return replace(item, text=templates[name].format(prompt=item.text), slices={**item.slices, TEMPLATE: name})


def read_templates(files: Files) -> dict[str, str]:
    return {name: _template(files, file) for name, file in TEMPLATE_FILES.items()}


def _template(files: Files, file: str) -> str:
    try:
        template: str = YAML(typ="safe", pure=True).load(files.text(file))["prompt"]
        if template.format(prompt="a") != template.format(prompt="b"):
            return template
    except (YAMLError, LookupError, TypeError, ValueError, AttributeError, RecursionError):
        pass
    raise SetupError(
        f"{file} must be YAML whose key `prompt` holds {{prompt}}, with any other brace doubled. "
        "Fix it, or take a fresh copy."
    )
