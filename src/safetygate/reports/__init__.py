"""This package shows a run and its findings in the terminal, in Markdown and in HTML. It analyses nothing."""
