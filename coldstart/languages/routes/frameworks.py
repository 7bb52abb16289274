"""The calls and annotations by which web frameworks declare routes. A framework is a few rows."""

from __future__ import annotations

from typing import NamedTuple

from coldstart.languages.routes.chains import Span
from coldstart.languages.routes.declarations import GLOBAL, MOUNT, REMOUNT, ROUTE

# Roles, beside those of ``declarations``.
ROUTER = "router"  # makes a new one, perhaps with a prefix; its target is one that it hangs on
GROUP = "group"  # what follows in the chain, or stands in its arguments, is below its path
RESOURCE = "resource"  # a route for each of ``actions``
ACTION = "action"  # a further route of a resource, or of one member of it, named after its handler by default
CONTROLLER = "controller"  # the class of the handlers that follow
METHODS = "methods"  # says which methods the route before it takes


class Row(NamedTuple):
    """Arguments are named by words: a position, ``-1`` for the last, ``*`` for all, or a keyword.

    A route's method is the verb in the name of its call, else those in its ``methods``, else ``default``.
    """

    names: str  # a pattern
    role: str
    path: str = "0"
    target: str = "-1"
    methods: str = ""
    default: str = ""
    receiver: str = ""  # a pattern for the head of its chain, unless that is known to be a router
    actions: tuple[tuple[str, str, str], ...] = ()  # method, the rest of the path, the handler's name
    annotates: bool = False  # it stands before its handler, or before a class of handlers
    is_strict: bool = False  # its name is common, so its path must start with a slash or be named like a path
    needs_path: bool = True
    fixed_path: str = ""  # as it would be written

    def pick(self, arguments: dict[str, Span], words: str) -> list[Span]:
        if words == "*":
            return [span for word, span in arguments.items() if word.isdigit()]
        return [arguments[word] for word in words.split() if word in arguments]


_VERBS = "get|post|put|patch|delete|head|options"
_TITLED, _UPPER = _VERBS.title(), _VERBS.upper()
_VIEWSET = (
    ("GET", "", "list"), ("POST", "", "create"), ("GET", "/{pk}", "retrieve"), ("PUT", "/{pk}", "update"),
    ("PATCH", "/{pk}", "partial_update"), ("DELETE", "/{pk}", "destroy"),
)  # fmt: skip
_API_RESOURCE = (
    ("GET", "", "index"), ("POST", "", "store"), ("GET", "/{id}", "show"), ("PUT", "/{id}", "update"),
    ("PATCH", "/{id}", "update"), ("DELETE", "/{id}", "destroy"),
)  # fmt: skip
_FORMS = (("GET", "/create", "create"), ("GET", "/{id}/edit", "edit"))
_SINGLETON = (("GET", "", "show"), ("PUT", "", "update"), ("PATCH", "", "update"))
_SERVER = r"(?i)(this\.)?(\w*(app|router)|routes?|server|fastify)$"
_ROUTER = r"(?i).*router$"

# By language family. Of the rows that fit a name, the first counts.
FRAMEWORKS = {
    "python": (
        # FastAPI and Starlette
        Row(r"\w*Router|FastAPI", ROUTER, "prefix", ""),
        Row(_VERBS + "|websocket", ROUTE, "0 path", annotates=True, is_strict=True),
        Row("include_router", MOUNT, "prefix", "0 router"),
        Row("mount|Mount", MOUNT, "0 path", "1 app routes"),
        Row("add_api_route|add_route|Route", ROUTE, "0 path", "1 endpoint", "methods", "GET"),
        # Flask
        Row("Flask|Blueprint", ROUTER, "url_prefix", ""),
        Row("route|api_route", ROUTE, "0 rule path", methods="methods", default="GET", annotates=True),
        Row("register_blueprint", REMOUNT, "url_prefix", "0"),
        Row("add_url_rule", ROUTE, "0 rule", "view_func 2", "methods"),
        Row("Api", ROUTER, "prefix", "0 app"),
        Row("add_resource", ROUTE, "1", "0"),
        # Django and its REST framework
        Row("path|re_path|url", ROUTE, "0 route", "1 view", receiver="(urls)?$"),
        Row("register", RESOURCE, "0 prefix", "1 viewset", receiver=_ROUTER, actions=_VIEWSET),
        Row("action", ACTION, "url_path", methods="methods", default="GET", annotates=True),
    ),
    "javascript": (
        # Express, Fastify, Koa and Hono
        Row("express|Router|[Ff]astify|Hono", ROUTER, "prefix", ""),
        Row(_VERBS + "|all", ROUTE, receiver=_SERVER, is_strict=True),
        Row("use|route", MOUNT, target="*", receiver=_SERVER, is_strict=True),
        Row("register", MOUNT, "prefix", "0", receiver=_SERVER),
        # NestJS
        Row(f"Controller|{_TITLED}|All|Sse", ROUTE, "path 0", annotates=True),
        Row("setGlobalPrefix", GLOBAL, target=""),
    ),
    "java": (
        # Spring
        Row(f"(?:{_TITLED}|Request)Mapping", ROUTE, "value path 0", methods="method", annotates=True),
        # JAX-RS
        Row(f"Path|{_UPPER}", ROUTE, "value 0", annotates=True),
    ),
    "csharp": (
        # ASP.NET
        Row(f"Route|Http(?:{_TITLED})", ROUTE, "0 template", annotates=True),
        Row(f"Map(?:{_TITLED})", ROUTE, "0 1", "-1 0", needs_path=False),
        Row("MapMethods", ROUTE, methods="1"),
        Row("MapGroup", GROUP, target=""),
    ),
    "go": (
        # net/http, gin, chi, echo, fiber and gorilla
        Row("NewServeMux|NewRouter", ROUTER, "", ""),
        Row(f"{_UPPER}|HandleFunc", ROUTE),
        Row(f"{_TITLED}|Any|Handle", ROUTE, is_strict=True),
        Row("Group|PathPrefix", GROUP, target=""),
        Row("Route", GROUP),
        Row("Mount", MOUNT),
        Row("Methods", METHODS),
    ),
    "rust": (
        # axum
        Row("new", ROUTER, "", "", receiver=r"(\w+\.)*\w*Router$"),
        Row("route", ROUTE, methods="1"),
        Row("nest|merge", MOUNT),
        # Actix and Rocket
        Row(_VERBS, ROUTE, annotates=True),
    ),
    "php": (
        # Laravel
        Row(_VERBS + "|any|view|redirect", ROUTE, "0 uri", "uses 1 action", receiver="Route$"),
        Row("fallback", ROUTE, "", "0", default="GET", receiver="Route$", fixed_path='"*"'),
        Row("match", ROUTE, "1", "uses 2", "0", receiver="Route$"),
        Row("prefix", GROUP, target="", receiver="Route$"),
        Row("group", GROUP, "prefix", receiver="Route$"),
        Row("controller", CONTROLLER, "", receiver="Route$"),
        Row("resource", RESOURCE, "0", "1", receiver="Route$", actions=_API_RESOURCE + _FORMS),
        Row("apiResource", RESOURCE, "0", "1", receiver="Route$", actions=_API_RESOURCE),
        Row(
            "singleton",
            RESOURCE,
            "0",
            "1",
            receiver="Route$",
            actions=(*_SINGLETON, ("GET", "/edit", "edit")),
        ),
        Row("apiSingleton", RESOURCE, "0", "1", receiver="Route$", actions=_SINGLETON),
        # Symfony
        Row("Route", ROUTE, "path 0", methods="methods", annotates=True),
    ),
}

# The end of a file's path -> the prefix of all its routes.
FILE_PREFIXES = {"routes/api.php": "/api"}
# A pattern for a base class -> the prefix of its subclasses' routes, which is set by reflection.
CLASS_PREFIXES = {r"I?EndpointGroup\w*": "/{...}/[controller]"}
