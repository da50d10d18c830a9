"""Every report takes its sentences from here, so that the terminal, the summary and the page agree."""
