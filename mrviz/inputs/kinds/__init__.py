"""The kinds of table that a job can ask for with `table = "..."`."""

from mrviz.inputs.kind import Kind
from mrviz.inputs.kinds.graph import Graph
from mrviz.inputs.kinds.join import Join
from mrviz.inputs.kinds.matrices import Matrices
from mrviz.inputs.kinds.messages import Messages
from mrviz.inputs.kinds.pages import Pages
from mrviz.inputs.kinds.points import Points, PointsInAPlane
from mrviz.inputs.kinds.rainfall import Rainfall

KINDS: dict[str, Kind] = {
    "rainfall": Rainfall(),
    "pages": Pages(),
    "graph": Graph(has_lengths=False),
    "weighted-graph": Graph(has_lengths=True),
    "points": Points(),
    "xy": PointsInAPlane(),
    "messages": Messages(),
    "matrices": Matrices(),
    "join": Join(reads_side_files=False),
    "side-join": Join(reads_side_files=True),
}
