"""Offers the usual remedy for divergence, for too many points, and for panes that had to close."""

from dataclasses import replace
from functools import partial

import numpy as np

from mlviz.algorithms.moment import Ending
from mlviz.document.history import Change
from mlviz.training.messages import Frame
from mlviz.views.notices import Notices
from mlviz.views.player import Player
from mlviz.views.workspace import Workspace

LARGE_FEATURE = 10


class Offers:
    def __init__(self, workspace: Workspace, player: Player, notices: Notices) -> None:
        self._workspace, self._notices = workspace, notices
        self._standardize_offered = False
        self._offered = 0  # the size of the sample on offer, if there is one
        player.shown.connect(self._on_frame)
        workspace.algorithm_changed.connect(partial(self._offer_sample, 0))
        workspace.document_changed.connect(self._mention_closed_panes)
        self._seen: Change | None = None

    def _mention_closed_panes(self) -> None:
        self._notices.withdraw("panes")
        history = self._workspace.history
        if history.past and not history.future and (change := history.past[-1]) is not self._seen:
            self._seen, was, now = change, change.before.state.setup, change.after.state.setup
            same_slides = len(change.before.slides) == len(change.after.slides)
            if (
                same_slides
                and was.comparing
                and not now.comparing
                and was.data_kind != now.data_kind
            ):
                text = "The other panes have closed, since this needs another kind of data."
                self._notices.say("panes", text, {"Undo": self._workspace.undo, "OK": lambda: None})

    def _on_frame(self, frame: Frame, _glide_ms: int | None) -> None:
        setup = self._workspace.setup
        self._offer_standardize(frame)
        most = setup.algorithm.most_points or 0
        self._offer_sample(most * (frame.picture is None and most < len(setup.points)))

    def _offer_standardize(self, frame: Frame) -> None:
        """A table's own units are rarely those that an example's learning rate suits."""
        setup = self._workspace.setup
        offered = (
            frame.ending is Ending.DIVERGED
            and not (setup.drawing.standardize or setup.values.get("rescale"))
            and np.abs(setup.points.features).max(initial=0) > LARGE_FEATURE
        )
        if offered and not self._standardize_offered:
            choices = {"Standardize": partial(self._workspace.set_standardize, True)}
            text = "Features this large can make training diverge."
            self._notices.say("standardize", text, choices)
        elif not offered:
            self._notices.withdraw("standardize")
        self._standardize_offered = bool(offered)

    def _offer_sample(self, size: int) -> None:
        if size and size != self._offered:
            choices = {f"Use {size:,} of them": partial(self._use_sample, size)}
            text = "That is too many points for this method. Undo brings the rest back."
            self._notices.say("sample", text, choices)
        elif not size:
            self._notices.withdraw("sample")
        self._offered = size

    def _use_sample(self, size: int) -> None:
        setup = self._workspace.setup
        spare = np.random.default_rng(setup.seed).permutation(len(setup.points)) >= size
        self._workspace.load(replace(setup.drawing, points=setup.points.without(spare)), False)
