"""Learning weights and scoring models against their truth data."""
