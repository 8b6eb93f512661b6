"""Which parts of a value a line of code can read, going by its source: `reply.json()["id"]`.

It follows keys, local variables and loops. Any other use, such as passing the value to a function,
can read all of it.
"""

import ast
import dis
import linecache
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from types import FrameType

ANY, ALL = 0, 1  # steps: any one key or item, and everything from here down
Use = tuple[str | int, ...]  # the keys that lead to a part. Each part on the way is read too.
LOOKS_AT_VARIABLES = ("locals", "vars", "eval", "exec")


def uses_in(frame: FrameType, attribute: str) -> set[Use]:
    """Of the value that the frame is now getting from this attribute, or from a call of it."""
    code = frame.f_code
    if dis.opname[code.co_code[frame.f_lasti]] not in ("LOAD_ATTR", "LOAD_METHOD"):
        return {(ALL,)}  # as by getattr
    if code.co_filename.startswith("<"):
        return {(ALL,)}  # a doctest prints its values, and two may share a name
    return uses_at(code.co_filename, frame.f_lineno, attribute)


@cache
def uses_at(file: str, line: int, attribute: str) -> set[Use]:
    source = source_of(file)
    # pytest may give every part of an assert the line that it starts on.
    places = [
        node
        for node, statement in source.attributes[attribute]
        if statement.lineno <= line <= (statement.end_lineno or 0)
    ]
    return {use for node in places for use in source.uses(source.called(node))} or {(ALL,)}


@cache
def source_of(file: str) -> "Source":
    try:
        return Source(ast.parse("".join(linecache.getlines(file))))
    except SyntaxError:  # such as a template's
        return Source(ast.parse(""))


def step_for(key: ast.AST) -> str | int:
    return key.value if isinstance(key, ast.Constant) and isinstance(key.value, str) else ANY


def behind(step: str | int, uses: set[Use]) -> set[Use]:
    return {(step, *use) for use in uses}


class Source:
    def __init__(self, tree: ast.AST) -> None:
        nodes = list(ast.walk(tree))
        self._parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
        self._variables: dict[tuple[ast.AST, str], set[Use]] = {}
        self.attributes: dict[str, list[tuple[ast.AST, ast.stmt]]] = defaultdict(list)
        for node in nodes:
            if isinstance(node, ast.Attribute):
                statement = next(x for x in self._around(node) if isinstance(x, ast.stmt))
                self.attributes[node.attr].append((node, statement))

    def _around(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self._parents:
            yield (node := self._parents[node])

    def called(self, node: ast.AST) -> ast.AST:
        match self._parents[node]:
            case ast.Call(func=function, args=[], keywords=[]) as call if function is node:
                return call
        return node

    def uses(self, node: ast.AST) -> set[Use]:
        match parent := self._parents[node]:
            case ast.Subscript(value=value, slice=key) if value is node:
                uses = self.uses(parent)
                may_be_a_slice = not isinstance(key, ast.Constant)  # which goes no deeper
                return behind(step_for(key), uses) | (uses if may_be_a_slice else set())
            case ast.Attribute(attr="get"):
                match call := self._parents[parent]:
                    case ast.Call(func=function, args=[key, *_]) if function is parent:
                        return behind(step_for(key), self.uses(call))
            case ast.Compare(left=ast.Constant() as key, ops=[ast.In() | ast.NotIn()]):
                return {(step_for(key),)}
            case ast.Call(func=ast.Name(id="len" | "isinstance")):
                return {(ANY,)}
            case ast.Expr():
                return {()}
            case ast.Assign(targets=[ast.Name() as variable], value=value) if value is node:
                return self._uses_of_variable(variable)
            case ast.For(target=ast.Name() as item) | ast.comprehension(target=ast.Name() as item):
                if parent.iter is node:
                    return behind(ANY, self._uses_of_variable(item))
        return {(ALL,)}

    def _uses_of_variable(self, variable: ast.Name) -> set[Use]:
        scopes = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
        scope = next((x for x in self._around(variable) if isinstance(x, scopes)), None)
        if scope is None or isinstance(scope, ast.ClassDef):
            return {(ALL,)}
        if (key := (scope, variable.id)) not in self._variables:
            self._variables[key] = {(ALL,)}  # meanwhile, for `book = book["next"]`
            self._variables[key] = self._uses_in_scope(scope, variable)
        return self._variables[key]

    def _uses_in_scope(self, scope: ast.AST, variable: ast.Name) -> set[Use]:
        uses: set[Use] = {()}
        for node in ast.walk(scope):
            match node:
                case ast.Global(names=shared) | ast.Nonlocal(names=shared) if variable.id in shared:
                    return {(ALL,)}
                case ast.Name(id=name) if name in LOOKS_AT_VARIABLES:
                    return {(ALL,)}
                case ast.AugAssign(target=ast.Name(id=variable.id)):
                    return {(ALL,)}
                case ast.Name(id=variable.id, ctx=ast.Load()):
                    uses |= self.uses(node)
        return uses
