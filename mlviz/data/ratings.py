"""What users made of items. A pair with no rating is a gap; a rating of 0 is a rating."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from mlviz.arrays import Bools, Floats, Ints
from mlviz.data.prepared import Prepared
from mlviz.data.sample import rows_for_testing
from mlviz.scene.words import count

Tags = tuple[str, ...]
Rating = tuple[Hashable, Hashable, float]


@dataclass(frozen=True, eq=False)
class Ratings(Prepared):
    kind: ClassVar[str] = "ratings"
    worked_noun: ClassVar[str] = "user"
    title: str
    users: tuple[Hashable, ...]  # some may have rated nothing yet
    items: tuple[Hashable, ...]
    tags: tuple[Tags, ...]  # each item's features
    user: Ints  # these four have a row for each rating
    item: Ints
    value: Floats
    ids: Ints
    share: float = 0
    seed: int = 0

    @classmethod
    def of(
        cls,
        title: str,
        rows: Iterable[Rating],
        tags: Mapping[Hashable, Tags] | None = None,
        users: Iterable[Hashable] = (),
    ) -> "Ratings":
        """Users and items keep the order in which they first appear."""
        tags = tags or {}
        user_at = {user: n for n, user in enumerate(dict.fromkeys(users))}
        item_at = {item: n for n, item in enumerate(tags)}
        table = [
            (user_at.setdefault(u, len(user_at)), item_at.setdefault(i, len(item_at)), value)
            for u, i, value in rows
        ]
        user, item, value = np.reshape(table, (-1, 3)).astype(float).T
        features = tuple(tags.get(name, ()) for name in item_at)
        columns = user.astype(int), item.astype(int), value.copy(), np.arange(len(value))
        return cls(title, tuple(user_at), tuple(item_at), features, *columns)

    def __len__(self) -> int:
        return len(self.value)

    @property
    def row_count(self) -> int:
        return len(self)

    @property
    def extent(self) -> str:
        return count(len(self), "rating")

    @cached_property
    def is_test(self) -> Bools:
        return rows_for_testing(self.ids, self.share, self.seed)

    def worked(self) -> tuple[Ints, Ints]:
        ids = np.arange(len(self.users))
        return ids, ids + 1

    def worked_id(self, row: int) -> int:
        return int(self.user[row])

    @cached_property
    def training(self) -> "Ratings":
        return replace(self.without(self.is_test), share=0)

    def positions(self, pairs: Sequence[tuple[Hashable, Hashable]]) -> tuple[Ints, Ints]:
        """Of each pair's user and item, or -1 for one that is not known."""
        user_at = {user: n for n, user in enumerate(self.users)}
        item_at = {item: n for n, item in enumerate(self.items)}
        found = [(user_at.get(user, -1), item_at.get(item, -1)) for user, item in pairs]
        user, item = np.array(found, dtype=int).reshape(-1, 2).T
        return user, item

    def split(self, share: float, seed: int) -> "Ratings":
        return replace(self, share=share, seed=seed) if share else self

    def without(self, rows: Bools) -> "Ratings":
        kept = ~rows
        return replace(
            self,
            user=self.user[kept],
            item=self.item[kept],
            value=self.value[kept],
            ids=self.ids[kept],
        )

    def rated(self, user: int, item: int, value: float | None) -> "Ratings":
        """None makes the pair a gap."""
        rows = (self.user == user) & (self.item == item)
        if value is None:
            return self.without(rows)
        if rows.any():
            return replace(self, value=np.where(rows, value, self.value))
        return replace(
            self,
            user=np.append(self.user, user),
            item=np.append(self.item, item),
            value=np.append(self.value, value),
            ids=np.append(self.ids, self.ids.max(initial=-1) + 1),
        )


def read_tags(text: str) -> Tags:
    """Features are separated by commas or bars."""
    tags = (tag.strip() for tag in text.replace("|", ",").split(","))
    return tuple(dict.fromkeys(tag for tag in tags if tag))
