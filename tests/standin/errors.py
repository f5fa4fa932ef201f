"""Refusals, in the two shapes that Google gives them."""

STATUSES = {
    400: "INVALID_ARGUMENT",
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
    503: "UNAVAILABLE",
}


class ApiError(Exception):
    def __init__(self, code, message, reason="badRequest", details=None, **extra):
        super().__init__(message)
        self.code, self.message, self.reason, self.details, self.extra = code, message, reason, details, extra

    def body(self, api):
        """Drive explains itself in `errors[].reason`; Sheets and Forms in `status`."""
        error = {"code": self.code, "message": self.message}
        if api == "drive":
            error["errors"] = [
                {"message": self.message, "domain": "global", "reason": self.reason, **self.extra}
            ]
        if api != "drive" or self.code == 401:
            error["status"] = STATUSES[self.code]
        if self.details:
            error["details"] = self.details
        return {"error": error}


class Violation(Exception):
    """A request that the discovery documents rule out. The path fills in as the error travels outwards."""

    def __init__(self, problem, *path):
        super().__init__(problem)
        self.problem, self.path = problem, list(path)

    def error(self):
        field = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in self.path).lstrip(".")
        message = f"Invalid value at '{field}': {self.problem}" if field else self.problem
        detail = {
            "@type": "type.googleapis.com/google.rpc.BadRequest",
            "fieldViolations": [{"field": field, "description": message}],
        }
        return ApiError(400, message, "invalid", [detail])


class NotModelled(AssertionError):
    """Google would serve this, but the stand-in cannot. Better to fail the test than to invent a reply."""


def bad(message):
    return ApiError(400, message)


def over_quota(api, kind):
    service, word = f"{api}.googleapis.com", kind.capitalize()
    info = {
        "@type": "type.googleapis.com/google.rpc.ErrorInfo",
        "reason": "RATE_LIMIT_EXCEEDED",
        "domain": "googleapis.com",
        "metadata": {
            "service": service,
            "consumer": "projects/1234",
            "quota_metric": f"{service}/{kind}_requests",
            "quota_limit": f"{word}RequestsPerMinutePerUser",
        },
    }
    message = (
        f"Quota exceeded for quota metric '{word} requests' and limit '{word} requests per minute per user' "
        f"of service '{service}' for consumer 'project_number:1234'."
    )
    return ApiError(429, message, "rateLimitExceeded", [info])


def run_batch(requests, handlers, *targets):
    """Apply a batchUpdate's requests in order, naming the one at fault as Google does."""
    if not requests:
        raise bad("Must specify at least one request.")
    replies = []
    for index, request in enumerate(requests):
        if not request:
            raise bad(f"Invalid requests[{index}]: No request set.")
        ((kind, spec),) = request.items()
        if kind not in handlers:
            raise NotModelled(f"The stand-in has no {kind} request.")
        try:
            reply = handlers[kind](*targets, spec)
        except ApiError as error:
            raise bad(f"Invalid requests[{index}].{kind}: {error.message}") from None
        replies.append({kind: reply} if reply else {})
    return replies
