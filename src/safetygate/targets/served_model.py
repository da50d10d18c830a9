"""Which model a target says that it is."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ServedModel:
    name: str
    root: str | None = None
    context: int | None = None
    owner: str | None = None
    parent: str | None = None  # the model that a LoRA adapter is served on
    parent_root: str | None = None
    is_listed: bool = True

    @property
    def request_name(self) -> str:
        """SGLang lists an adapter under its bare name, but answers a request for that name with the base model."""
        if self.parent and self.owner == "sglang":
            return f"{self.parent.replace(':', '-')}:{self.name}"  # It splits the name at the first colon.
        return self.name

    def is_same_as(self, other: "ServedModel") -> bool:
        """A name is only an alias, so it counts only where a server reports no root."""
        return self.root == other.root if self.root and other.root else self.name == other.name

    @property
    def origin(self) -> str:
        return f"{self.root} on {self.parent_root or self.parent}" if self.parent else str(self.root)

    def within_context(self, tokens: int) -> int:
        """Some vLLM releases refuse a request whose prompt and token limit together exceed the context."""
        return min(tokens, self.context // 2) if self.context else tokens
