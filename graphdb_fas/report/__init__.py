"""A run or an evaluation as one HTML page, and a pattern as a drawing.

The names in `__init__.pyi` are imported on first use, since NetworkX and Jinja are slow to import.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
