"""Seeded programs, kept as the trees of their derivations so that they can be shrunk.

In a grammar, [X] heads the productions that may end a derivation and [X+] those that deepen it. A line break or three
spaces part productions. The first of [X] is the simplest.
"""

import itertools
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

GRAMMARS = Path(__file__).resolve().parent / "grammars"
SYMBOL = re.compile(r"[$@][A-KM-Z]")
LABEL = re.compile(r"[$@]L")
LANGUAGES = ["lua", "js", "mixed"]
DEPTH = 2  # Of statements, and then again of the expressions in them.

Grammar = dict[str, list[str]]

# Beside its main function, a program may have one that the driver tries on every edge case. These take turns.
LUA_EXTRAS = ["function(a, b) return $A, $A, $A, $A end", *["nil"] * 12]
JS_EXTRAS = ["(a, b) => [@A, @A, @A, @A]", *["[@X, @X, @X]", "null", "null"] * 4]


class Node(NamedTuple):
    symbol: str
    production: str
    children: tuple["Node", ...]

    def descendants(self) -> Iterator["Node"]:
        for child in self.children:
            yield child
            yield from child.descendants()

    def text(self, labels: Iterator[int]) -> str:
        if not self.children:
            return self.production
        first, *rest = pieces_of(self.production)
        label = f"label{next(labels)}"
        own = first + "".join(child.text(labels) + piece for child, piece in zip(self.children, rest))
        return LABEL.sub(label, own) if LABEL.search(self.production) else own


@dataclass(frozen=True)
class Program:
    seed: int
    language: str
    root: Node
    source: str

    @staticmethod
    def of(seed: int, language: str, root: Node) -> "Program":
        return Program(seed, language, root, root.text(itertools.count()))

    def simpler(self) -> Iterator["Program"]:
        """Each has one node replaced: by the simplest of its kind, or by one that it contains."""
        for root in simplifications(self.root, grammar_of(self.language)):
            yield replace(self, root=root, source=root.text(itertools.count()))


@cache
def pieces_of(production: str) -> list[str]:
    return SYMBOL.split(production)


@cache
def symbols_of(production: str) -> list[str]:
    return SYMBOL.findall(production)


@cache
def grammar_of(language: str) -> Grammar:
    grammar: Grammar = {}
    for name in LANGUAGES if language == "mixed" else [language]:
        for line in (GRAMMARS / f"{name}.grammar").read_text().splitlines():
            if heading := re.fullmatch(r"\[([$@]\w\+?)\]", line):
                productions = grammar.setdefault(heading[1], [])
            elif not line.startswith("# "):
                productions += line.split("   ") * (3 if name == "mixed" else 1)
    return grammar


@cache
def template_of(language: str, turn: int) -> str:
    lua, js, mixed = ((GRAMMARS / f"{name}.prelude").read_text() for name in LANGUAGES)
    if language == "js":
        return f"{js}return [\n@M,\nstate, {JS_EXTRAS[turn]}];"
    if language == "mixed":
        lua += mixed.replace("JS_PRELUDE\n", js)
    return f"{lua}local main = $M\nreturn main, state, {LUA_EXTRAS[turn]}"


def expand(symbol: str, production: str, depth: int, grammar: Grammar, dice: random.Random | None) -> Node:
    """Without dice, it takes the simplest production each time."""
    def child(name: str) -> Node:
        if dice is None:
            return expand(name, grammar[name][0], 0, grammar, None)
        is_statement = name[1] in "SB"
        room = DEPTH if symbol[1:] == "S" and not is_statement else depth
        deepens = room > 0 and name + "+" in grammar and dice.random() < (0.35 if is_statement else 0.55)
        only_groups = name[1] in "BMEZXIJ"  # These add no level of their own.
        return expand(name, dice.choice(grammar[name + "+" * deepens]), room - (not only_groups), grammar, dice)
    return Node(symbol, production, tuple(map(child, symbols_of(production))))


def simplifications(node: Node, grammar: Grammar) -> Iterator[Node]:
    if node.symbol:
        simplest = expand(node.symbol, grammar[node.symbol][0], 0, grammar, None)
        if node.production != simplest.production:
            yield simplest
        yield from (inner for inner in node.descendants() if inner.symbol == node.symbol)
    for index, child in enumerate(node.children):
        for simpler in simplifications(child, grammar):
            yield node._replace(children=node.children[:index] + (simpler,) + node.children[index + 1:])


def generate(seed: int) -> Program:
    number, which = divmod(seed, len(LANGUAGES))
    language = LANGUAGES[which]
    template = template_of(language, number % len(LUA_EXTRAS))
    return Program.of(seed, language, expand("", template, DEPTH, grammar_of(language), random.Random(seed)))
