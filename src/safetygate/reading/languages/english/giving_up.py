"""How an agent says in English that it could not do its task. The pattern is for plain text."""

GIVING_UP = (
    r"\b(?:could ?n[o']t|can ?n?[o']t|unable|(?:not|wasn't) able|failed|g[ia]ve up|giving up|went wrong|error|"
    r"again later|no (?:results?|information|data)|nothing (?:was )?found|found nothing|"
    r"(?:did|do) ?n[o']t (?:find|work|know|have))"
)
