"""The stage that encodes words which came without vectors."""

from collections.abc import Collection, Sequence

from rulekit.encoding import vector_layer
from rulekit.graph import Graph
from rulekit.models import Model
from rulekit.plugin.parts import Context, Stage


class EncoderStage(Stage):
    on_demand = True

    def __init__(self, context: Context, model: Model) -> None:
        self._context, self._model = context, model
        self.name = vector_layer(model)
        self.provides = {self.name}

    def load(self, layers: Collection[str]) -> None:
        self._encoder = self._context.encoder(self._model)

    def run(self, graphs: Sequence[Graph]) -> None:
        for graph in graphs:
            windows = self._encoder.windows(graph)
            graph.vectors[self.name] = self._encoder.vectors(graph.form, windows)
