"""pandas frames in and out."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from rulekit.errors import RulekitError, unknown
from rulekit.files.inputs import read_options
from rulekit.files.reviews import reviews_from
from rulekit.files.rows import column_types, opinion_rows
from rulekit.graph import Field
from rulekit.records import Result, Review


def frame_reviews(frame: pd.DataFrame | pd.Series, **options: Any) -> Iterator[Review]:
    """A frame's rows as reviews. A series is a column of texts."""
    reading = read_options(options)
    for name in options:
        raise RulekitError(unknown("option", name, ("text_column", "id_column", "keep", "workers")))
    table = frame.to_frame("text") if isinstance(frame, pd.Series) else frame
    names = list(map(str, table.columns))
    cells = table.astype(object).where(table.notna(), None).itertuples(index=False, name=None)
    rows = (dict(zip(names, row, strict=True)) for row in cells)
    return reviews_from(rows, reading, "the frame", names)


def opinion_frame(results: Iterable[Result], fields: Sequence[Field] = ()) -> pd.DataFrame:
    """One row for each opinion, with the columns of the CSV output."""
    header, rows = opinion_rows(results, fields, cell=lambda value: value)
    nullable = {int: "Int64", bool: "boolean", float: "float64"}
    types = {
        name: nullable[kind] for name, kind in column_types(fields).items() if kind in nullable
    }
    return pd.DataFrame(rows, columns=header).astype(types)
