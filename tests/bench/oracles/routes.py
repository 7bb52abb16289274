"""Prints a Python application's routes as the framework itself lists them, one "METHOD PATH" a line.

    python routes.py MODULE:EXPRESSION     FastAPI or Flask, such as app.main:app or app:create_app()
    python routes.py django                with DJANGO_SETTINGS_MODULE set

Run it in the application's folder and environment. Routes whose handlers come from a library are left out,
and so are the copies that Django REST framework makes for a format's suffix.
"""

import importlib
import inspect
import os
import sys


def is_own(handler):
    handler = getattr(handler, "view_class", None) or getattr(handler, "cls", None) or handler
    module = sys.modules.get(getattr(inspect.unwrap(handler), "__module__", ""))
    file = getattr(module, "__file__", None) or ""
    return os.path.abspath(file).startswith(os.getcwd()) and "site-packages" not in file


def django_routes(patterns, prefix=""):
    for entry in patterns:
        if hasattr(entry, "url_patterns"):
            yield from django_routes(entry.url_patterns, prefix + str(entry.pattern) + "\t")
        elif is_own(entry.callback) and "format" not in entry.pattern.regex.groupindex:
            yield "ANY", prefix + str(entry.pattern)


def routes(name):
    if name == "django":
        importlib.import_module("django").setup()
        yield from django_routes(importlib.import_module("django.urls").get_resolver().url_patterns)
        return
    module, _, expression = name.partition(":")
    app = eval(expression, vars(importlib.import_module(module)))
    if hasattr(app, "url_map"):
        for rule in app.url_map.iter_rules():
            if is_own(app.view_functions[rule.endpoint]):
                yield from ((method, rule.rule) for method in rule.methods - {"HEAD", "OPTIONS"})
    else:
        routing = importlib.import_module("fastapi.routing")
        for route in getattr(routing, "iter_route_contexts", list)(app.routes):
            if getattr(route, "endpoint", None) and is_own(route.endpoint):
                yield from ((method, route.path) for method in getattr(route, "methods", None) or ["ANY"])


if __name__ == "__main__":
    sys.path.insert(0, os.getcwd())
    for method, path in routes(sys.argv[1]):
        print(method, path)
