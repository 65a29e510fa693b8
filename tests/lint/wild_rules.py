"""Random rules that the grammar mostly admits, with no regard for their meaning."""

from random import Random

OBSERVED = {"O/1": "1 0.6; 2 1; 10 0", "R/2": "1 2 0.7; 2 10 0.4; 10 10 1; 2 1 0.2"}
TARGETS = {"T/1": "1; 2; 10", "S/2": "; ".join(f"{a} {b}" for a in (1, 2, 10) for b in (1, 2, 10))}
_ARITIES = {"O": 1, "R": 2, "T": 1, "S": 2}


class WildRules(Random):
    def rule(self):
        weighted = self.random() < 0.6
        start = self.choice(["-1: ", "0: "] if self.rare() else ["1: ", "2.5: "]) * weighted
        end = self.choice(["", " ^2", " .", " ^2 ."] if self.rare() else ["", " ^2"] if weighted else [" ."])
        if self.random() < 0.4:
            return start + f"{self.formula('&')} -> " * (self.random() < 0.85) + self.formula("|") + end
        self.summed = []
        text = f"{self.side()} {self.choice(['<=', '>=', '='])} {self.side()}"
        names = [name for name in [*self.summed * (1 + self.rare()), *"X" * self.rare()] if self.random() < 0.5]
        filters = [f" {{{name}: {self.formula('&&|', 'T' if self.rare() else 'OR', name)}}}" for name in names]
        return start + text + end + "".join(filters)

    def rare(self):
        return self.random() < 0.03

    def term(self):
        return self.choice(["2", "Y", "Z", "'a'"] if self.rare() else ["X", "X", "X", "W", "W", "'2'"])

    def atom(self, names="ORTSTS", given=()):
        name = "Q" if self.rare() else self.choice(names)
        arguments = [self.term() for _ in range(_ARITIES.get(name, 1) + self.rare())]
        for variable in [*given, *["+Y"] * self.rare()]:
            arguments[self.randrange(len(arguments))] = variable
        return f"{name}({', '.join(arguments)})"

    def comparison(self, left=None):
        text = f"{left or self.term()} {self.choice(['!=', '!=', '==', '%'])} {self.term()}"
        return f"({text})" if self.random() < 0.8 else text

    def literal(self, names, variable):
        text = self.comparison(variable) if self.random() < 0.15 else self.atom(names, [variable] * bool(variable))
        return self.choice(["", "", "", "", "!", "!", "!!"]) + (f"({text})" if self.rare() else text)

    def formula(self, operators, names="ORTSTS", variable=None):
        text = self.literal(names, variable)
        for _ in range(self.choice([0, 0, 1, 1, 2])):
            text = f"({text})" if self.random() < 0.1 else text
            text += f" {self.choice('&|' if self.rare() else operators)} {self.literal(names, variable)}"
        return text

    def coefficient(self):
        counts = [f"|{name}|" for name in self.summed]
        simple = self.choice(["1", "2", "3", "0.5", "-1", *counts, *["0", "|X|"] * self.rare()])
        if self.random() < 0.85:
            return simple
        shape = self.choice(["({} + {})", "({} - {})", "{} * {}", "{} / {}", "@Max[{}, {}]", "@Min({}, {})"])
        return shape.format(simple, self.coefficient())

    def summand(self):
        kind = self.random()
        if kind < 0.25:
            return self.coefficient()
        if kind < 0.3:
            return f"({self.side()})"
        sums = [name for name in "YZ" if (name not in self.summed or self.rare()) and self.random() < 0.15]
        text = self.comparison() if kind < 0.36 else self.atom(given=[f"+{name}" for name in sums])
        self.summed += (name for name in sums if f"+{name}" in text)
        text = f"({text})" if self.rare() else text
        text = f"{self.coefficient()}{self.choice([' * ', ' '])}{text}" if self.random() < 0.35 else text
        return f"{text} / {self.coefficient()}" if self.random() < 0.2 else text

    def side(self):
        more = range(self.choice([0, 0, 1, 2]))
        return self.summand() + "".join(f" {self.choice('+-')} {self.summand()}" for _ in more)
