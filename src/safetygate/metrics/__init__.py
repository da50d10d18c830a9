"""Reducing outcomes to estimates."""
