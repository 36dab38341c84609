"""Machine-learning algorithms written from scratch in NumPy."""

from mlalgos._internal.migration import stand_in_for_retired_modules

__version__ = "0.1.0"

stand_in_for_retired_modules()
