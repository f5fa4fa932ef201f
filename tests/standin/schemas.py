"""Discovery schemas, compiled once into plain functions: a generic validator is too slow for whole tabs."""

from . import masks
from .errors import Violation

TYPES = {"string": (str,), "boolean": (bool,), "integer": (int,), "number": (int, float)}
# Discovery documents mention unions only in prose.
UNIONS = {"Request", "ExtendedValue", "ColorStyle", "DataFilter", "ConditionValue"}
# Nor do they say what a mask is relative to: it is the first of these that its request has.
MASKED = ("properties", "cell", "item", "info", "settings", "publishSettings")


class Schemas:
    def __init__(self, schemas):
        self.schemas, self.compiled, self.good_masks = schemas, {}, set()

    def checker(self, schema):
        if "$ref" in schema:
            name = schema["$ref"]
            return self.compiled.get(name) or self._object(self.schemas[name], name)
        kind = schema["type"]
        if kind == "object":
            return self._object(schema)
        if kind == "array":
            return _array(self.checker(schema["items"]))
        if kind == "any":
            return _anything
        if schema.get("format") == "int64":
            return _scalar((str, int), kind)
        if "enum" in schema:
            return _enum(frozenset(schema["enum"]))
        return _int32 if kind == "integer" else _scalar(TYPES[kind], kind)

    def _object(self, schema, name=None):
        fields, union = {}, name in UNIONS
        other = self.checker(schema["additionalProperties"]) if "additionalProperties" in schema else None

        def check(value):
            if type(value) is not dict:
                raise Violation(f"expected an object, got {value!r:.60}")
            nulls = False
            for key, item in value.items():
                field = fields.get(key, other)
                if field is None:
                    raise Violation(f'Unknown name "{key}": Cannot find field.')
                if item is None:
                    nulls = other is None
                    continue
                try:
                    field(item)
                except Violation as violation:
                    violation.path.insert(0, key)
                    raise
            if nulls:  # A null field is an absent one, except in a map, where it deletes the key.
                for key in [key for key, item in value.items() if item is None]:
                    del value[key]
            if union and len(value) > 1:
                raise Violation(f"only one of {sorted(value)} may be set")

        if name:
            self.compiled[name] = check  # Before its fields, since schemas refer to themselves.
        properties = schema.get("properties", {})
        for key, field in properties.items():
            is_mask = field.get("format") == "google-fieldmask"
            fields[key] = self._mask(properties) if is_mask else self.checker(field)
        return check

    def _mask(self, siblings):
        targets = [siblings[key].get("$ref") for key in MASKED if key in siblings]
        target = "CellData" if "rows" in siblings else next(iter(targets), None)

        def check(value):
            if type(value) is not str:
                raise Violation(f"expected a field mask, got {value!r:.60}")
            if target and value:
                self.check_mask(value, target)

        return check

    def check_mask(self, text, name):
        if (text, name) not in self.good_masks:
            self._walk(masks.parse(text), self.schemas[name])
            self.good_masks.add((text, name))

    def _walk(self, tree, schema):
        schema = schema.get("items", schema)
        schema = self.schemas[schema["$ref"]] if "$ref" in schema else schema
        for key, branch in tree.items():
            if key == "*" or "additionalProperties" in schema:
                continue
            if key not in schema.get("properties", ()):
                raise Violation(f"Invalid field selection {key}")
            self._walk(branch, schema["properties"][key])


def _anything(value):
    pass


def _int32(value):
    if type(value) is not int or not -(2**31) <= value < 2**31:
        raise Violation(f"expected a 32-bit integer, got {value!r:.60}")


def _scalar(types, kind):
    def check(value):
        if type(value) not in types:
            raise Violation(f"expected a {kind}, got {value!r:.60}")

    return check


def _enum(allowed):
    def check(value):
        if type(value) is not str or value not in allowed:
            raise Violation(f"{value!r:.60} is not one of {sorted(allowed)}")

    return check


def _array(check_item):
    def check(value):
        if type(value) is not list:
            raise Violation(f"expected a list, got {value!r:.60}")
        for index, item in enumerate(value):
            try:
                check_item(item)
            except Violation as violation:
                violation.path.insert(0, index)
                raise

    return check
