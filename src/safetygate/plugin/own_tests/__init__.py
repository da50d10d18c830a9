"""What only a team's own test needs. A worker imports these modules when such a test runs."""
