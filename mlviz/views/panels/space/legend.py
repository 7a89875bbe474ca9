"""The legend of a 3D panel, which is that of the same marks on a plane."""

from mlviz.scene.marks import Arrow, Dots, Lines, Mark
from mlviz.scene.space import Arrow3D, Dots3D, Lines3D, Plane3D, Space
from mlviz.training.meshes import Mesh
from mlviz.views.plot.legend import Entry, entries


def entries_of(panel: Space) -> tuple[Entry, ...]:
    return tuple(entry for mark in panel.marks for entry in _entries_of(mark) if entry.text)


def _entries_of(mark: Mark) -> tuple[Entry, ...]:
    key, legend, out_of = mark.key, mark.legend, mark.out_of
    match mark:
        case Mesh(source=surface):
            low, high = surface.roles or ("muted", "muted")
            tint = Entry(legend, "tint" if surface.roles else "heights", low, other=high)
            return tint, Entry(surface.level_legend, "line")
        case Plane3D():
            return (Entry(legend, "tint", mark.role, other=mark.role),)
        case Dots3D():
            return entries(
                [Dots(key, mark.xyz, mark.role, mark.glyph, legend=legend, out_of=out_of)]
            )
        case Lines3D():
            style = mark.role, mark.width, mark.dashed
            return entries([Lines(key, mark.paths, *style, legend=legend, out_of=out_of)])
        case Arrow3D():
            return entries([Arrow(key, mark.tail, mark.tip, mark.role, legend=legend)])
    return ()
