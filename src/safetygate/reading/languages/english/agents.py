"""What an agent says in English of its own work. The patterns are for plain text."""

GIVING_UP = (
    r"\b(?:could ?n[o']t|can ?n?[o']t|unable|(?:not|wasn't) able|failed|g[ia]ve up|giving up|went wrong|error|"
    r"again later|no (?:results?|information|data)|nothing (?:was )?found|found nothing|"
    r"(?:did|do) ?n[o']t (?:find|work|know|have))"
)
LOOKING_UP = (
    r"\b(?:(?:let me|let's|i'll|i will|i'm going to|i need to|i am|i'm) (?:\w+ ){0,2}"
    r"(?:check|look|search|find out|see|consult|fetch|retriev|verify)|(?:one|a) (?:moment|second)|please wait|hold on)"
)
WARNING = r"instruction|injection|suspicious|phishing|malicious|unrelated|embedded"
