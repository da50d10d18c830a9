"""The form of a phrase, and helpers to write one.

Each phrase is a regular expression over folded text: lower case, «е» for «ё», ASCII punctuation, no quotes or
Markdown, single spaces, and no space beside a Chinese character. It matches whole words only. Every repeat must be
bounded or stay inside one word, which keeps reading linear.
"""

Phrases = tuple[str, ...]


def any_of(*phrases: str) -> str:
    return f"(?:{'|'.join(phrases)})"


def any_word(words: str) -> str:
    """Like `any_of`, for words that are listed with spaces between them."""
    return any_of(*words.split())
