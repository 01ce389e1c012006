"""Scoring models against recorded gaze: metrics, protocol and statistics."""

from gazecast.evaluation.panel import CENTRE, HUMAN
from gazecast.evaluation.protocol import score
from gazecast.evaluation.scores import Scores
from gazecast.lazy import submodules

__getattr__ = submodules(__name__)
__all__ = ["CENTRE", "HUMAN", "Scores", "score"]
