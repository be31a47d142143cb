import os
import pty
import re
import subprocess
import sys

import pytest

import rulekit
from rulekit.messages import logger, warn


def test_ids_and_empty_rows_stay_as_typed(cli, write, records):
    done = cli("extract", write("in.csv", "id,text\n1,Great lamp.\n2,\n3,NA\n004,Awful cord.\n"))
    assert [(r["id"], r["text"]) for r in records(done.out)] == [
        ("1", "Great lamp."),
        ("2", ""),
        ("3", "NA"),
        ("004", "Awful cord."),
    ]
    assert "the column 'text'" in done.err
    assert re.search(r"4 rows, \d opinions, 0 errors", done.err)


@pytest.mark.parametrize(
    "piped", [b"Great lamp.\n", b'{"text": "Great lamp."}\n', b"id;Review\r\n1;Great lamp.\r\n"]
)
def test_standard_input(cli, records, piped):
    assert [r["text"] for r in records(cli("extract", "-", stdin=piped).out)] == ["Great lamp."]


def test_a_terminal_gets_a_table_with_no_control_character_of_the_input(write):
    file = write("in.csv", "id,text\n[red]\x1b[2J,The lid is flimsy.\n")
    ours, theirs = pty.openpty()
    subprocess.run([sys.executable, "-m", "rulekit", "extract", file], stdout=theirs, check=True)
    shown = os.read(ours, 10_000).decode()
    assert re.search(r"\[red\].*lid +flimsy .*negative", shown)
    assert "\x1b[2J" not in shown


def test_rows_in_another_language_are_counted_in_the_summary(cli, write):
    done = cli(
        "extract",
        write("in.txt", "La batería dura muy poco y la pantalla se rompió en una semana."),
    )
    assert "0 errors, 1 not in English (es 1)" in done.err


def test_parse_writes_a_newdoc_for_each_review(cli, write):
    lines = cli("parse", write("in.txt", "It isn't bad. Buy it.\n\nPoor lids.")).out.splitlines()
    assert [line for line in lines if line.startswith("# newdoc")] == [
        f"# newdoc id = {n}" for n in "123"
    ]
    assert "2\tlids\tlid\tNOUN\tNNS\tNumber=Plur\t0\troot\t_\tSpaceAfter=No|TokenRange=5:9" in lines


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("extract nowhere.csv", 1, "nowhere.csv: no such input file"),
        ("extract in.csv --keep star -o out.csv", 1, "no column 'star'"),
        ("extract in.csv -o out.doc", 1, "cannot write the format"),
        ("extract in.csv -o no/out.csv", 1, "the folder no does not exist"),
        ("extract in.csv --resume", 1, "needs files"),
        ("extract in.csv --preset best", 2, "'best' is not one of"),
        ("evaluate in.csv", 1, "no column 'aspect'"),
    ],
)
def test_a_mistake_gets_one_message_and_leaves_nothing(
    cli, write, tmp_path, arguments, status, message
):
    file = write("in.csv", "text\nGreat lamp.\n")
    done = cli(*arguments.split(), status=status)
    assert message in done.err
    assert (done.out, list(tmp_path.iterdir())) == ("", [file])


def test_rulekit_toml_holds_settings_and_options_override_it(cli, write, records):
    write("mine.tsv", "blue\tnegative\n")
    write("rulekit.toml", 'preset = "rules"\nlexicon = "mine.tsv"\nkeep = ["stars"]\n')
    file = write("in.csv", "text,stars\nThe lid is blue and flimsy.,2\n")
    done = cli("extract", file)
    assert "mine.tsv:blue" in done.out and "bilstm" not in done.out
    assert records(done.out)[0]["fields"] == {"stars": "2"}
    assert "bilstm" in cli("extract", file, "--preset", "default").out
    write("rulekit.toml", 'presets = "rules"')
    assert "unknown setting 'presets': use 'preset'" in cli("extract", file, status=1).err


def test_messages_spell_out_the_escape_codes_of_a_file(write, caplog):
    file = write("in.csv", "text,\x1b]0;title\x07\x9b2J\nGreat lamp.,1\n")
    with pytest.raises(rulekit.RulekitError) as raised:
        list(rulekit.read_reviews(file, keep="stars"))
    assert "\\x1b]0;title\\x07\\x9b2J" in str(raised.value)
    logger.addHandler(caplog.handler)
    warn("id %s: می\u200cشود", "\x1b[2J\r\u202e")
    logger.removeHandler(caplog.handler)
    assert caplog.messages[-1] == "id \\x1b[2J\\r\\u202e: می\u200cشود"


def test_arguments_are_not_expanded_on_windows(write, tmp_path, records):
    write("in.csv", "text,stars\nGreat lamp.,5\n")
    as_windows = (
        "import os, types, click.core; from rulekit.cli.main import main; "
        "click.core.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'}); main()"
    )
    command = [sys.executable, "-c", as_windows, *"extract *.csv --keep * --preset rules".split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    assert records(done.stdout)[0]["fields"] == {"stars": "5"}
