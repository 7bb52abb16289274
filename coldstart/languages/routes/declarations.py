"""What a file says about routes, as it is kept in ``Facts.config``, and which files may say anything.

Routes hang on *routers*, and routers on each other. A router, or a handler, is written in one of three ways:

    =name     this file's dotted name; a name that is no symbol has a ``#``
    ?ref      whatever the linker finds for the ref, on that line
    :module   a module, as an import would name it

A router that nothing mounts hangs on the definition around it, and so in the end on its file.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    # role, first line, last line, router, the path as it is written in code, method or "", targets
    Declaration = tuple[str, int, int, str, str, str, list[str]]

ROUTES = "routes"  # the key in ``Facts.config``, and the space in which such files are filed

ROUTE = "route"  # the first target that is found is its handler
MOUNT = "mount"  # the targets hang on the router, below the path
REMOUNT = "remount"  # the same, in place of their own prefixes
PREFIX = "prefix"  # the router's own
GLOBAL = "global"  # a prefix for every controller class in the file's folder and below

VERBS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")

# Language family -> a file without any of these declares no route. Ruby's are read by its extractor.
SIGNS = {
    "python": ("outer", "route", "urlpatterns", "FastAPI", "lueprint", "add_url_rule", "add_resource", "@app.",
               "@bp.", "@api.", "detail=True", "detail=False"),
    "javascript": ("outer", "app.", "express", "astify", "Hono", "server.", "@Controller"),
    "java": ("Mapping", "ws.rs"),
    "csharp": (".Map", "[Http", "[Route"),
    "go": ("net/http", "gin-gonic", "go-chi", "labstack/echo", "gofiber", "gorilla/mux"),
    "rust": ("Router", "#[get", "#[post", "#[put", "#[patch", "#[delete"),
    "php": ("Route",),
}  # fmt: skip
