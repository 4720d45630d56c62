"""The walk over a function's syntax tree. Importing a module registers the nodes it compiles."""

from zermelo.compiler.syntax import calls, generators, handlers, labels, patterns, statements

__all__ = ["calls", "generators", "handlers", "labels", "patterns", "statements"]
