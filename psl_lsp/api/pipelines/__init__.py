"""Models in several phases, each a rule file with atoms that a program generates."""
