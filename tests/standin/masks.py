"""Field masks as trees: `a(b,c),d.e` is {"a": {"b": {}, "c": {}}, "d": {"e": {}}}; {} means all of it."""

import re
from functools import cache

from .errors import Violation, bad


@cache
def parse(text):
    tokens = re.findall(r"[\w*]+|\S", text)[::-1]
    tree = {}
    try:
        for path in _paths(tokens):
            _graft(tree, path)
    except IndexError:
        raise Violation(f"Malformed field mask {text!r}") from None
    if tokens:
        raise Violation(f"Malformed field mask {text!r}")
    return tree


def _paths(tokens):
    paths = []
    while True:
        path = [tokens.pop()]
        while tokens and tokens[-1] in "./":
            tokens.pop()
            path.append(tokens.pop())
        if tokens and tokens[-1] == "(":
            tokens.pop()
            paths += [path + rest for rest in _paths(tokens)]
            if tokens.pop() != ")":
                raise IndexError
        else:
            paths.append(path)
        if not tokens or tokens[-1] != ",":
            return paths
        tokens.pop()


def _graft(tree, path):
    # Google takes snake_case in masks too.
    *parents, leaf = [re.sub(r"_([a-z])", lambda m: m[1].upper(), name) for name in path]
    for name in parents:
        if tree.get(name) == {}:
            return
        tree = tree.setdefault(name, {})
    tree[leaf] = {}


def required(spec, key="fields"):
    if not spec.get(key):
        raise bad(f"At least one field must be listed in '{key}'. (Use '*' to indicate all fields.)")
    return parse(spec[key])


def select(value, tree):
    """The part of a reply that the mask asks for."""
    if not tree or "*" in tree:
        return value
    if isinstance(value, list):
        return [select(item, tree) for item in value]
    return {key: select(item, tree[key]) for key, item in value.items() if key in tree}


def merge(old, new, tree):
    """A copy of `old` with the masked fields taken from `new`. A masked field that `new` lacks is cleared."""
    if not tree or "*" in tree:
        return new
    merged, new = dict(old or {}), new or {}
    for key, branch in tree.items():
        value = merge(merged.get(key), new.get(key), branch)
        if value is None or (branch and not value):
            merged.pop(key, None)
        else:
            merged[key] = value
    return merged
