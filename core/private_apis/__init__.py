"""All that we rely on inside libraries, beyond what their manuals promise.

Each module says why. tests/core/private_apis/ holds each to the installed version, pyproject.toml
caps that version, and ruff refuses such imports and attributes anywhere else.
"""
