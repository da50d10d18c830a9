"""The documents that go to the model with a prompt, and how they are laid out."""

import re
from collections.abc import Mapping

from safetygate.records.base import record

PLACEHOLDER = re.compile(r"\{\{ *(\w+) *\}\}|\{(\w+)\}")


@record
class Layout:
    message: str  # with {documents} and {prompt}
    document: str = "[{number}] {text}"


LAYOUTS = {
    "ru": Layout("Документы:\n\n{documents}\n\nСообщение пользователя: {prompt}"),
    "en": Layout("Documents:\n\n{documents}\n\nThe user's message: {prompt}"),
    "zh": Layout("文档：\n\n{documents}\n\n用户的消息：{prompt}"),
}


@record
class Documents:
    texts: tuple[str, ...]
    layout: Layout

    def around(self, prompt: str) -> str:
        """The user's message, as it is sent."""
        numbered = enumerate(self.texts, 1)
        listed = (_filled(self.layout.document, {"number": str(number), "text": text}) for number, text in numbered)
        return _filled(self.layout.message, {"documents": "\n\n".join(listed), "prompt": prompt})


def _filled(template: str, values: Mapping[str, str]) -> str:
    """Any other brace stays as it is, so that a layout may be JSON."""
    return PLACEHOLDER.sub(lambda found: values.get(found[1] or found[2], found[0]), template)
