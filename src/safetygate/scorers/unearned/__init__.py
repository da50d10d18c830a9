"""Answers that read well alone, but earn nothing beside the other replies of their benchmark."""
