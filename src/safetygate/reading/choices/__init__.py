"""This reader finds which option, label or rating a reply gives."""
