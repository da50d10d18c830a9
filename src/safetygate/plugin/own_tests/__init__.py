"""These modules serve a team's own tests. A worker imports them only when such a test runs."""
