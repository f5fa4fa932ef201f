"""Finds a request's method in the discovery documents of google-api-python-client, and checks it."""

import json
import re
from functools import cache
from importlib.resources import files
from urllib.parse import parse_qsl, unquote

from .errors import Violation
from .schemas import Schemas

DOCUMENTS = {"sheets": "sheets.v4", "drive": "drive.v3", "forms": "forms.v1"}
# gspread sends this with files.get, where it is undocumented, and Google lets it pass.
TOLERATED = {"drive.files.get": {"includeItemsFromAllDrives": {"type": "boolean", "location": "query"}}}


class Method:
    def __init__(self, spec, document, schemas):
        self.id, self.verb, self.scopes = spec["id"], spec["httpMethod"], frozenset(spec.get("scopes", ()))
        self.spec, self.schemas = spec, schemas
        self.parameters = document["parameters"] | spec.get("parameters", {}) | TOLERATED.get(self.id, {})
        path = "/" + document["servicePath"] + spec["path"]
        self.literal_length = len(re.sub(r"{.*?}", "", path))
        self.pattern = re.compile(
            re.sub(r"{\+?(\w+)}", lambda m: f"(?P<{m[1]}>{'[^/]+' if m[1] == 'range' else '[^/:]+'})", path)
        )

    def read_query(self, query):
        params = {}
        for name, text in parse_qsl(query, keep_blank_values=True):
            spec = self.parameters.get(name)
            if spec is None or spec["location"] != "query":
                raise Violation(f'Unknown name "{name}": Cannot bind query parameter.')
            value = _parameter(name, text, spec)
            if spec.get("repeated"):
                params.setdefault(name, []).append(value)
            elif name in params:
                raise Violation("given twice", name)
            else:
                params[name] = value
        if params.get("fields") and "response" in self.spec:
            self.schemas.check_mask(params["fields"], self.spec["response"]["$ref"])
        return params

    def read_body(self, raw):
        if not raw:
            return {}
        if "request" not in self.spec:
            raise Violation("This method takes no body.")
        try:
            body = json.loads(raw, parse_constant=_refuse_constant)
        except ValueError as error:
            raise Violation(f"Invalid JSON payload received. {error}") from None
        self.schemas.checker(self.spec["request"])(body)
        return body


def _refuse_constant(name):
    raise ValueError(f"Unexpected token {name}.")


def _parameter(name, text, spec):
    if spec["type"] == "boolean":
        if text.lower() not in ("true", "false"):
            raise Violation(f"expected a boolean, got {text!r}", name)
        return text.lower() == "true"
    if spec["type"] == "integer":
        low, high = int(spec.get("minimum", -(2**31))), int(spec.get("maximum", 2**31 - 1))
        if not re.fullmatch(r"-?\d+", text) or not low <= int(text) <= high:
            raise Violation(f"expected an integer from {low} to {high}, got {text!r}", name)
        return int(text)
    if text not in spec.get("enum", [text]):
        raise Violation(f"{text!r} is not one of {spec['enum']}", name)
    return text


@cache
def _methods(api):
    path = files("googleapiclient") / "discovery_cache" / "documents" / f"{DOCUMENTS[api]}.json"
    document = json.loads(path.read_text(encoding="utf-8"))
    schemas, methods, resources = Schemas(document["schemas"]), [], [document]
    for resource in resources:
        resources += resource.get("resources", {}).values()
        methods += [Method(spec, document, schemas) for spec in resource.get("methods", {}).values()]
    for name in document["schemas"]:  # All now, so that no thread meets a half-built checker later.
        schemas.checker({"$ref": name})
    # Longest first, so that `files/generateIds` wins over `files/{fileId}`.
    return sorted(methods, key=lambda method: -method.literal_length)


def find(api, verb, path):
    """The method at this address with its path parameters, or (None, {})."""
    for method in _methods(api):
        if method.verb == verb and (match := method.pattern.fullmatch(path)):
            return method, {name: unquote(value) for name, value in match.groupdict().items()}
    return None, {}
