"""A JSON Schema of rule files, for completion in editors."""

from typing import Any

from rulekit.graph import COMPARISON_TYPES, DIRECTIONS, KINDS, MARKS, POLARITIES, ROLES


def _object(required: list[str], **properties: Any) -> dict[str, Any]:
    shape = {"type": "object", "additionalProperties": False}
    return shape | {"required": required, "properties": properties}


def _text(description: str) -> dict[str, Any]:
    return {"type": "string", "description": description}


def rule_schema() -> dict[str, Any]:
    """It knows the keys and their shapes. Patterns are checked by ``rulekit rules check``."""
    roles = {role: _text(f"The name of the {role}'s head word.") for role in ("aspect", "opinion")}
    polarity = {"enum": list(POLARITIES)}
    either = {"anyOf": [{"required": [role]} for role in roles]}
    word = {"type": ["string", "number", "boolean", "null"]}
    describing = {
        "kind": {"enum": list(KINDS)},
        "topic": _text("Such as battery or delivery."),
        "other": {"type": "boolean", "description": "Whether it is about a rival."},
        "fields": {"type": "object", "additionalProperties": word},
    }
    says = _object([], **describing)
    cells = [word, word, {"anyOf": [polarity, says]}, says]
    finding = {"type": "array", "items": cells, "minItems": 2, "maxItems": 4}
    several = {"type": ["string", "array"], "description": "Its head word, or [head, other words]."}
    comparison = dict.fromkeys(("comparing_word", *ROLES), word) | {
        "type": {"enum": list(COMPARISON_TYPES)},
        "direction": {"enum": list(DIRECTIONS)},
    }
    test = {"oneOf": [{"required": ["expect"]}, {"required": ["compares"]}]} | _object(
        [],
        compares={"type": "array", "items": _object([], **comparison)},
        with_bundled={"type": "boolean", "description": "Run the bundled rules beside it."},
        text=_text("A sentence to parse."),
        conllu=_text("A frozen parse, used in place of the parser."),
        expect={"type": "array", "items": finding, "description": "[aspect, opinion, polarity]"},
    )
    mark = {"oneOf": [{"required": ["opinion"]}, {"required": ["clause"]}]} | _object(
        ["as"],
        **roles,
        clause=_text("The name of a predicate, whose whole clause is marked."),
        cue=_text("The name of a word that joins the opinion's phrase if it stands before it."),
        **{"as": {"enum": list(MARKS)}},
    )
    rule = _object(
        ["id", "match"],
        id=_text("A rule with a bundled rule's id replaces it."),
        doc=_text("What the rule is for."),
        match=_text("The pattern, one clause a line."),
        emit=_object([], **roles | {"opinion": several}, polarity=polarity, **describing) | either,
        veto=_object([], **roles, comparing_word=word) | {"minProperties": 1},
        compare=_object(["comparing_word"], **comparison),
        set=_object([], **roles, polarity=polarity, **describing) | either,
        mark=mark,
        learn={"type": "object", "additionalProperties": _text("The word to add to this lexicon.")},
        tests={"type": "array", "items": test},
    )
    patterns = {
        "type": "object",
        "additionalProperties": _text("The clauses that a call stands for."),
    }
    rules = {"type": "array", "items": rule}
    top = _object(["rules"], rules=rules, patterns=patterns, format={"const": 1})
    return {"$schema": "http://json-schema.org/draft-07/schema#", "title": "rulekit rules"} | top
