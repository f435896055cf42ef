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

GRAMMARS = Path(__file__).resolve().parent / "grammars"
SYMBOL = re.compile(r"[$@][A-KM-Z]")
LANGUAGES = ["lua", "js", "mixed"]
DEPTH = 2  # Of statements, and then again of the expressions in them.

Grammar = dict[str, list[str]]

LUA_FUNCTION = """function(a, b)
local c, d, p, q, alias = 1, 2.5, Point.new(a, b), { x = b }, state.list
local before = $N
$S;
$S;
$S;
return a, b, c, d, p, q, shared, before, $N
end"""

JS_FUNCTION = """function (a, b) {
let c = 1, d = 2.5, p = new Point(a, b), q = { x: b }, alias = state.list;
const before = @N;
@S
@S
@S
return RESULT;
}"""
JS_RESULT = "[a, b, c, d, p, q, shared, before, @N]"

LUA_ARITHMETIC = "function(a, b) return $A, $A, $A, $A end"
JS_ARITHMETIC = "(a, b) => [@A, @A, @A, @A]"


@dataclass(frozen=True)
class Node:
    symbol: str
    production: str
    children: tuple["Node", ...]

    def descendants(self) -> Iterator["Node"]:
        for child in self.children:
            yield child
            yield from child.descendants()

    def text(self, labels: Iterator[int]) -> str:
        children = iter(self.children)
        own = self.production.replace("$L", f"again{next(labels)}")
        return SYMBOL.sub(lambda _: next(children).text(labels), own)


@dataclass(frozen=True)
class Program:
    seed: int
    language: str
    root: Node

    def source(self) -> str:
        return self.root.text(itertools.count())

    def simpler(self) -> Iterator["Program"]:
        """Each has one node replaced: by the simplest of its kind, or by one that it contains."""
        for root in simplifications(self.root, grammar_of(self.language)):
            yield replace(self, root=root)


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
def template_of(language: str) -> str:
    lua, js = ((GRAMMARS / f"{name}.prelude").read_text() for name in ["lua", "js"])
    if language == "js":
        return f"{js}return [{JS_FUNCTION.replace('RESULT', JS_RESULT)}, state, {JS_ARITHMETIC}];"
    if language == "mixed":
        lua += (f"local js = require 'weft'.eval('js', [=[(lua) => {{\n{js}"
                f"return {{ twice, risky, poke, apply, list, point: state.point, run: {JS_FUNCTION} }};\n"
                "}]=]) { twice = twice, risky = risky, poke = poke, apply = apply, pair = pair, pause = pause,"
                " list = list, point = state.point }\n").replace("RESULT", "a - b + c * d - before")
    return f"{lua}return {LUA_FUNCTION}, state,\n{LUA_ARITHMETIC}"


def expand(symbol: str, production: str, depth: int, grammar: Grammar, dice: random.Random | None) -> Node:
    """Without dice, it takes the simplest production each time."""
    def child(name: str) -> Node:
        if dice is None:
            return expand(name, grammar[name][0], 0, grammar, None)
        is_statement = name[1] in "SB"
        room = DEPTH if symbol[1:] == "S" and not is_statement else depth
        deepens = room > 0 and name + "+" in grammar and dice.random() < (0.4 if is_statement else 0.65)
        return expand(name, dice.choice(grammar[name + "+" * deepens]), room - (name[1] != "B"), grammar, dice)
    return Node(symbol, production, tuple(child(name) for name in SYMBOL.findall(production)))


def simplifications(node: Node, grammar: Grammar) -> Iterator[Node]:
    if node.symbol:
        simplest = expand(node.symbol, grammar[node.symbol][0], 0, grammar, None)
        if node.production != simplest.production:
            yield simplest
        yield from (inner for inner in node.descendants() if inner.symbol == node.symbol)
    for index, child in enumerate(node.children):
        for simpler in simplifications(child, grammar):
            yield replace(node, children=node.children[:index] + (simpler,) + node.children[index + 1:])


def generate(seed: int) -> Program:
    language = LANGUAGES[seed % len(LANGUAGES)]
    return Program(seed, language, expand("", template_of(language), DEPTH, grammar_of(language), random.Random(seed)))
