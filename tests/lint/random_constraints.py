"""Small constraints that often bear on each other. `O` and `F` are meant to be closed."""

ARITIES = {"A": 1, "S": 2, "T": 2, "O": 1}
CONSTANTS = ["a", "b", "c", "d", "e", "f", "g"]


def random_constraint(rng):
    def atom(terms=("X", "X", "Y", '"b"', '"d"'), names="AASSSST"):
        name = rng.choice(names)
        return f"{name}({', '.join(rng.choice(terms) for _ in range(ARITIES[name]))})"

    def guard(text):
        variables = [name for name in "XY" if name in text]
        sides = [rng.choice(variables), rng.choice([*variables, '"b"'])] if variables else []
        return (
            f"({rng.choice([' != ', ' == ', ' % ']).join(rng.sample(sides, 2))})"
            if sides and rng.random() < 0.3
            else ""
        )

    relation = f"{rng.choice(['<=', '>=', '='])} {rng.choice([0, 0.2, 0.4, 0.6, 0.9, 1, 1, 1.5])} ."
    kind = rng.random()
    if kind < 0.2:
        body = f"S(X, Y) & {atom(names='AO')}" if rng.random() < 0.5 else "S(X, Y)"
        if comparison := guard(body):
            body += f" & {rng.choice(['', '!'])}{comparison}"
        return f"{body} -> {rng.choice(['', '!'])}{atom()} ."
    if kind < 0.6:
        text = rng.choice([" + ", " - "]).join([atom(), atom(names="ASO")][: rng.choice([1, 1, 2])])
        return f"{' + '.join(filter(None, [text, guard(text)]))} {relation}"
    total = rng.choice(["S(X, +Z)", "S(X, +Z)", "S(+Z, X)", "S(+W, +Z)", 'S("b", +Z)', "T(X, +Z)"])
    filters = ["", "", "", "{Z: F(Z)}", '{Z: Z != "b"}', "{Z: F(Z) | O(Z)}", *["{Z: Z != X}"] * ("X" in total)]
    scale = rng.choice(["", "", " / @Max[1, |Z|]"])
    return f"{total}{scale}{rng.choice(['', '', ' + A(X)', ' - A(X)'])} {relation} {rng.choice(filters)}"
