"""Finding constraints that cannot hold together from their text alone, without numpy.

Each constraint becomes linear inequalities over atoms with variables. The search adds up positive multiples of them,
unifying atoms so that they cancel, until it reaches an inequality that no values can satisfy. That sum is a proof,
so whatever is reported holds. A conflict can be missed.
"""
