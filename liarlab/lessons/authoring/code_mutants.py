"""Make every small mechanical change to a piece of Python, one at a time."""

import ast
import copy
from collections.abc import Iterator
from typing import Any

ORDERINGS = ast.Lt, ast.LtE, ast.Gt, ast.GtE
RIVALS: list[tuple[type[Any], ...]] = [
    (ast.Eq, ast.NotEq, *ORDERINGS),
    (ast.In, ast.NotIn),
    (ast.Is, ast.IsNot),
    (ast.And, ast.Or),
    (ast.Add, ast.Sub, ast.Mult, ast.Mod, ast.FloorDiv),
]
# Words that a learner might put in each other's place.
MIX_UPS = [
    ("ttlMs", "cacheScope"),
    ("public", "private"),
    ("guest-token", "admin-token"),
    ("guest", "admin"),
    ("ours", "theirs"),
    ("got", "wanted"),
    ("good", "liar"),
    ("any", "all"),
    ("set", "list", "sorted", "len"),
    ("changed", "later"),
    ("mutant", "clause"),
]


def expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def rivals(of: object, groups: list[Any]) -> list[Any]:
    return [other for group in groups if of in group for other in group if other != of]


def other_values(value: object) -> list[Any]:
    if value is None or isinstance(value, bool):
        return [other for other in (True, False, None) if other is not value]
    if isinstance(value, int):
        return [value - 1, value + 1]
    return ["", f"X{value}", *rivals(value, MIX_UPS)]


def changed(node: ast.AST, **fields: Any) -> ast.AST:
    return type(node)(**{**dict(ast.iter_fields(node)), **fields})


def replacements(node: ast.AST) -> Iterator[ast.AST]:
    """What might stand in this node's place."""
    yield from (rival() for rival in rivals(type(node), RIVALS))
    if isinstance(node, ast.stmt):
        yield ast.Pass()
    match node:
        case ast.Constant(value):
            yield from map(ast.Constant, other_values(value))
        case ast.Name(id, ast.Load()):
            yield from (ast.Name(other, ast.Load()) for other in rivals(id, MIX_UPS))
        case ast.BoolOp(values=values):
            yield from values
        case ast.BinOp(left, _, right):
            yield from (left, right)
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Compare(left):
            yield from (left, ast.Constant(True), ast.Constant(False))
        case ast.If(test) | ast.Assert(test):
            yield changed(node, test=ast.UnaryOp(ast.Not(), test))
        case ast.Tuple(items, ast.Load()) | ast.List(items, ast.Load()):
            yield from (changed(node, elts=[x for x in items if x is not gone]) for gone in items)
            yield changed(node, elts=items[::-1])
        case ast.comprehension(ifs=[_, *_]):
            yield changed(node, ifs=[])
        case ast.Call(ast.Attribute(ast.Name("api" | "client"), "get")):
            pass  # a request, and no dict's `get`
        case ast.Call(ast.Attribute(owner, "get"), [key, *_]):
            yield ast.Subscript(owner, key, ast.Load())
            yield changed(node, args=[key])
            yield ast.BoolOp(ast.Or(), [node, ast.Constant(None)])
        case ast.Call(ast.Attribute(owner), []):
            yield owner
        case ast.Call(_, [argument]):
            yield argument
    if isinstance(node, ast.Call):
        for gone in node.keywords:
            yield changed(node, keywords=[each for each in node.keywords if each is not gone])
    if is_a_list(node):
        for shape in ("{}[:1]", "{}[1:]", "{}[:-1]", "{}[:3]", "{}[::-1]"):
            yield expression(shape.format(ast.unparse(node)))


def is_a_list(node: ast.AST) -> bool:
    match node:
        case (
            ast.Call(ast.Name("names"))
            | ast.Subscript(slice=ast.Constant("tools"))
            | ast.Name("ADVERTISED" | "later" | "servers" | "trouble" | "got" | "found", ast.Load())
        ):
            return True
    return False


class Swap(ast.NodeTransformer):
    def __init__(self, place: int, new: ast.AST) -> None:
        self._before, self._new = place, new

    def visit(self, node: ast.AST) -> ast.AST:
        self._before -= 1
        return self._new if self._before == -1 else self.generic_visit(node)


def depth_first(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for child in ast.iter_child_nodes(node):
        yield from depth_first(child)


def is_idle(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
    return False


def without_messages(code: str) -> str:
    """A docstring or an assert's message decides nothing, so a change to it makes no mutant."""
    tree = ast.parse(code)
    for node in ast.walk(tree):
        if isinstance(node, ast.Assert):
            node.msg = None
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            node.body = [each for each in node.body if not is_idle(each)]
    return ast.unparse(tree)


def mutants(code: str) -> list[str]:
    tree, original = ast.parse(code), without_messages(code)
    found = [
        ast.unparse(ast.fix_missing_locations(Swap(place, new).visit(copy.deepcopy(tree))))
        for place, node in enumerate(depth_first(tree))
        for new in replacements(node)
    ]
    return [text for text in dict.fromkeys(found) if without_messages(text) != original]
