"""Finding the rows of reviews in JSON, however it nests them."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from rulekit.disk.columns import WRITTEN, is_plain, known, matching, name_key, reads_as, role

DEEPEST = 100
_MOST_HELD = 1000
Row = dict[str, Any]


def flat(value: Any, prefix: str = "") -> Row:
    """Nested objects as one row, whose names are dotted paths."""
    if not isinstance(value, dict):
        return {prefix.removesuffix(".") or "text": value}
    row: Row = {}
    for name, inner in value.items():
        if isinstance(inner, dict):
            row |= flat(inner, f"{prefix}{name}.")
        else:
            row[f"{prefix}{name}"] = inner
    return row


def depth(value: Any) -> int:
    level, count = [value], 0
    while level := [item for item in level if isinstance(item, list | dict)]:
        level = [x for item in level for x in (item.values() if isinstance(item, dict) else item)]
        count += 1
    return count


def _has_digit(key: str) -> bool:
    return any(map(str.isdigit, key))


def _is_reply(node: Any) -> bool:
    return isinstance(node, dict) and len(node) == 1 and role(str(*node)) == "reply"


def _all_lists(values: Iterable[Any]) -> bool:
    return all(isinstance(value, list) for value in values)


def _by_column(node: Row) -> list[Row] | None:
    """The rows of a table that pandas wrote column by column, or with its names apart."""
    names, data = node.get("columns"), node.get("data")
    if isinstance(names, list) and isinstance(data, list) and _all_lists(data):
        return [dict(zip(map(str, names), cells, strict=False)) for cells in data]
    columns = list(node.values())
    named = any(role(name) == "body" and is_plain(name) for name in node)
    even = _all_lists(columns) and len(set(map(len, columns))) == 1
    if named and even and len(columns) > 1 and depth(columns) == 2:
        return [dict(zip(node, cells, strict=True)) for cells in zip(*columns, strict=True)]
    if columns and all(
        isinstance(c, dict) and c and c.keys() == columns[0].keys() for c in columns
    ):
        index = list(columns[0])
        numbered = all(key.isdecimal() for key in index)
        by_id = named and not any(map(is_plain, index))
        if (numbered or by_id) and not any(isinstance(v, dict) for v in columns[0].values()):
            return [{name: column[key] for name, column in node.items()} for key in index]
    return None


class Finder:
    """Finds reviews by the ``wanted`` keys, or else by keys that are named like a review."""

    def __init__(self, wanted: Sequence[str]) -> None:
        self._wanted = wanted

    def _is_review(self, node: Any) -> bool:
        if not isinstance(node, dict):
            return False
        names = [name for name, cell in flat(node).items() if isinstance(cell, str)]
        if self._wanted:
            return any(matching(name, names) for name in self._wanted)
        return any(role(name) in ("body", "side") and is_plain(name) for name in names)

    def _holds(self, value: Any) -> bool:
        if isinstance(value, list):
            return any(isinstance(item, dict) and self._holds(item) for item in value)
        return isinstance(value, dict) and bool(self._parts(value) or self._is_review(value))

    def _parts(self, node: Row) -> list[str]:
        """The keys under which an object has reviews. None if it is one itself."""
        inner = {key: value for key, value in node.items() if isinstance(value, list | dict)}
        parts, own = [], None
        for key, value in inner.items():
            words = set(name_key(key).split())
            if words & known("reply") and not words & known("vague"):
                continue
            said = "reviews" in words and role(key) == "body"
            keyed = len(inner) == len(node) and (_has_digit(key) or not is_plain(key))
            if isinstance(value, dict):
                siblings = keyed and all(_has_digit(k) or not is_plain(k) for k in node)
                many = _has_digit(key) or len(node) > 1
                if siblings and many and self._is_review(value):
                    parts.append(key)
                    continue
                found = bool(self._parts(value))
            elif all(isinstance(item, str) for item in value):
                found = said or (keyed and _has_digit(key)) or (bool(value) and role(key) == "body")
                found = found and not matching(key, self._wanted)
            else:
                found = self._holds(value) or (said and not self._wanted)
            said |= found and key.casefold() in known("envelope") and isinstance(value, list)
            if found and not said and own is None:
                own = self._is_review(
                    {k: v for k, v in node.items() if k not in parts and k != key}
                )
            if found and (said or not own):
                parts.append(key)
        plain = [key for key in parts if "reviews" in name_key(key).split()]
        return plain or parts

    def rows(self, value: Any, above: Row | None = None) -> Iterator[Row]:
        """The rows in a value, each with the fields of the objects around it. Lists are emptied."""
        above = above or {}
        if isinstance(value, list):
            # A product that has no reviews is no review itself.
            products = any(isinstance(item, dict) and self._parts(item) for item in value)
            for item in value:
                if isinstance(item, list) and not self._holds(item):
                    yield {"text": [item]}
                elif self._holds(item) if products else not _is_reply(item):
                    yield from self.rows(item, above)
            value.clear()
        elif isinstance(value, dict) and (parts := self._parts(value)):
            own = flat({k: v for k, v in value.items() if k not in parts})
            above = above | {k: v for k, v in own.items() if not isinstance(v, list)}
            for key in parts:
                named = len(own) == 0 and (
                    _has_digit(key) or (not is_plain(key) and len(value) > 1)
                )
                if named and isinstance(value[key], dict) and not self._parts(value[key]):
                    yield _with_fields_above({"id": key} | flat(value.pop(key)), above)
                else:
                    yield from self.rows(value[key], above | ({"key": key} if named else {}))
        else:
            yield _with_fields_above(flat(value), above)

    def document(self, value: Any) -> Iterable[Row]:
        """The rows in a whole file's value, which may be a table with names that say nothing."""
        if isinstance(value, list) and value and _all_lists(value) and depth(value[0]) == 1:
            value = {"columns": value[0], "data": value[1:]}
        if isinstance(value, dict):
            if (table := _by_column(value)) is not None:
                return map(flat, table)
            if not self._holds(value):
                if lists := list(_lists_of_objects(value)):
                    return self.rows(max(lists, key=len))
                if len(value) > 1 and all(isinstance(v, dict) for v in value.values()):
                    return ({"id": key} | flat(row) for key, row in value.items())
                if len(value) > 1 and all(
                    isinstance(value[k], str) and k.isdecimal() for k in value
                ):
                    return ({"id": key, "text": text} for key, text in value.items())
        return self.rows(value)

    def streamed(self, events: Iterable[tuple[str, Any]]) -> Iterator[Row]:
        """The rows in ijson's basic events. A long list is passed on as it is read."""
        open_: list[Any] = []
        key, documents, started = "", 0, False
        for event, value in events:
            if event == "map_key":
                key = value
            elif event in ("end_map", "end_array"):
                done = open_.pop()
                if not open_:
                    if not (started and isinstance(done, dict) and not self._parts(done)):
                        yield from self.rows(done) if started or documents else self.document(done)
                    documents, started = documents + 1, False
                elif len(open_[-1]) == _MOST_HELD and event == "end_map" and self._can_pass(open_):
                    yield from self.rows(open_[0])
                    started = True
            else:
                opens = event in ("start_map", "start_array")
                if opens:
                    value = {} if event == "start_map" else []
                elif isinstance(value, Decimal):
                    value = float(value)
                if open_ and isinstance(open_[-1], list):
                    open_[-1].append(value)
                elif open_:
                    open_[-1][key] = value
                elif not opens:
                    yield flat(value)
                if opens:
                    open_.append(value)
                    if len(open_) > DEEPEST:
                        raise RecursionError

    def _can_pass(self, open_: list[Any]) -> bool:
        """Whether the innermost open value is the outermost list, and one of rows."""
        *around, last = open_
        if not isinstance(last, list) or any(isinstance(value, list) for value in around):
            return False
        return all(
            any(outer[key] is inner for key in self._parts(outer))
            for outer, inner in zip(around, open_[1:], strict=True)
        )


def _lists_of_objects(node: Row) -> Iterator[list[Any]]:
    for value in node.values():
        if isinstance(value, dict):
            yield from _lists_of_objects(value)
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            yield value


def _with_fields_above(row: Row, above: Row) -> Row:
    """What stands around a review is never its text or id, so such a name gets ``parent.``."""
    for name, cell in above.items():
        taken = name in row or role(name) in (*WRITTEN, "vague") or reads_as("id", name)
        prose = role(name) == "unknown" and isinstance(cell, str) and cell.count(" ") > 3
        row[f"parent.{name}" if taken or prose else name] = cell
    return row
