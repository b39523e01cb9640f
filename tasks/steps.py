"""A released import path. The tasks stand beside their chains, in `review.py` and `summary.py`."""

from reviewchain.tasks.review import *  # noqa: F403
from reviewchain.tasks.summary import *  # noqa: F403
