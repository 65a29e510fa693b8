"""The parts of a `Session`: decisions, what-ifs, comparisons and saved runs."""
