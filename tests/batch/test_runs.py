import gc
import os
import resource
import signal
import subprocess
import sys
import time

import psutil
import pytest

import rulekit
from rulekit.batch.tasks import results_of
from rulekit.records import Column

ROWS = 1500


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, reviews):
    file = tmp_path_factory.mktemp("corpus") / "in.txt"
    file.write_text("\n".join(reviews(ROWS)))
    return file


@pytest.fixture(scope="module")
def unbroken(corpus):
    rulekit.extract(corpus, corpus.with_name("unbroken.jsonl"), workers=1)
    return corpus.with_name("unbroken.jsonl").read_bytes()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def heed_interrupts():
    """A shell's background job, as CI may be, passes on that it ignores them."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def start(corpus, output, *options):
    """Start a run, and return once it has done some of the work."""
    command = [sys.executable, "-m", "rulekit", "extract", corpus, "-o", output, *options]
    process = subprocess.Popen(
        command, stderr=subprocess.PIPE, start_new_session=True, preexec_fn=heed_interrupts
    )
    journal = output.with_name(f".{output.name}.partial") / "records.part"
    wait_until(lambda: process.poll() is not None or (journal.exists() and journal.stat().st_size))
    assert process.poll() is None, process.stderr.read()
    return process, journal


def test_workers_started_after_a_parse_give_the_same_bytes(pipeline, corpus, unbroken):
    assert pipeline("Great lamp.").opinions
    results = pipeline.pipe(corpus.read_text().split("\n"), batch_size=37, workers=2)
    assert b"".join(result.to_json() for result in results) == unbroken


@pytest.mark.parametrize(("rows", "workers", "used"), [(50, 3, 1), (900, 1, 1), (900, 2, 2)])
def test_the_caller_is_one_of_the_workers_and_does_a_small_input_alone(
    pipeline, rows, workers, used
):
    reviews = [rulekit.Review(f"{row} " * 50) for row in range(rows)]
    thresholds = gc.get_threshold()
    done = list(pipeline.map(lambda _, rs: [(r.text, os.getpid()) for r in rs], reviews, workers))
    assert [text for text, _ in done] == [review.text for review in reviews]
    processes = {process for _, process in done}
    assert os.getpid() in processes
    assert len(processes) == used
    assert gc.get_threshold() == thresholds


def test_a_killed_worker_is_reported(pipeline):
    caller = os.getpid()

    def die(_, batch):
        return list(batch) if os.getpid() == caller else os._exit(9)

    with pytest.raises(rulekit.RulekitError, match="a worker was killed"):
        list(pipeline.map(die, [rulekit.Review("Good. " * 50)] * 900, workers=2))


def test_a_bad_rule_is_reported_once_though_workers_have_started(cli, write):
    file = write("in.txt", "The lid is flimsy.\n" * 20_000)
    rules = write("mine.yaml", "rules: [")
    failed = cli("extract", file, "--rules", rules, "--workers", "2", status=1)
    assert "not valid YAML" in failed.err
    assert len(failed.err.splitlines()) == 1


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_keeps_the_earlier_result_and_resumes_to_the_same_bytes(
    cli, corpus, unbroken, write, stop
):
    output = write("out.jsonl", "earlier")
    process, journal = start(corpus, output, "--workers", "2")
    workers = psutil.Process(process.pid).children()
    (os.kill if stop == signal.SIGKILL else os.killpg)(process.pid, stop)
    assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode != 0
    wait_until(lambda: not any(w.is_running() and w.status() != "zombie" for w in workers))
    assert output.read_text() == "earlier"
    journal.write_bytes(journal.read_bytes()[:-40])  # as if it died within a line
    assert (
        "--preset changed"
        in cli("extract", corpus, "-o", output, "--resume", "--preset", "rules", status=1).err
    )
    assert f"{ROWS:,} rows" in cli("extract", corpus, "-o", output, "--resume").err
    assert output.read_bytes() == unbroken
    assert list(output.parent.iterdir()) == [output]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet", "conllu"])
def test_every_format_resumes_after_a_full_disk(cli, write, reviews, tmp_path, suffix):
    file = write("in.txt", "\n".join(reviews(150)))
    rulekit.extract(file, tmp_path / f"whole.{suffix}")

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (90_000, 90_000))

    failed = cli("extract", file, "-o", f"out.{suffix}", status=1, preexec_fn=fill_the_disk)
    assert "--resume" in failed.err
    assert not (tmp_path / f"out.{suffix}").exists()
    rulekit.extract(file, tmp_path / f"out.{suffix}", resume=True)
    assert (tmp_path / f"out.{suffix}").read_bytes() == (tmp_path / f"whole.{suffix}").read_bytes()


def test_resume_refuses_a_changed_input_and_a_second_run_is_kept_out(corpus, write, tmp_path):
    file = write("in.txt", corpus.read_text())
    process, _ = start(file, tmp_path / "out.csv", "--workers", "1")
    process.send_signal(signal.SIGSTOP)
    with pytest.raises(rulekit.RulekitError, match="another run is writing"):
        rulekit.extract(file, tmp_path / "out.csv")
    process.kill()
    process.communicate()
    file.write_text(corpus.read_text().replace("Order 3 ", "Order 4 "))
    with pytest.raises(rulekit.RulekitError, match="the input changed"):
        rulekit.extract(file, tmp_path / "out.csv", resume=True)


def test_the_output_never_overwrites_an_input(write, tmp_path):
    file = write("in/a.csv", "text\nGreat lamp.\n")
    (tmp_path / "link.csv").symlink_to(file)
    for inputs, output in ((file, file), (file.parent, file), (file, tmp_path / "link.csv")):
        with pytest.raises(rulekit.RulekitError, match="also an input"):
            rulekit.extract(inputs, output)
    assert file.read_text() == "text\nGreat lamp.\n"


def test_memory_does_not_grow_with_the_rows(write):
    program = """
import resource, sys, rulekit
rulekit.extract(sys.argv[1], sys.argv[1] + ".csv", workers=1)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""

    def peak(rows):
        file = write("in.txt", "".join(f"Bad lid {n % 999}\n" for n in range(rows)))
        return int(subprocess.check_output([sys.executable, "-c", program, file]))

    assert peak(20_000) < 1.1 * peak(2_000)


def test_a_cluster_gets_the_users_files_and_survives_a_killed_worker(cli, corpus, write, tmp_path):
    write("mine.tsv", "term\tpolarity\nnoisy\tpositive\n")
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()

    def dask(*arguments):
        command = [
            sys.executable,
            "-m",
            "dask",
            *arguments,
            "--host",
            "127.0.0.1",
            "--no-dashboard",
        ]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json"]
        return subprocess.Popen(command, cwd=elsewhere, stderr=subprocess.DEVNULL)

    processes = [dask("scheduler", "--port", "0")]
    processes += [dask("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)]
    try:
        from distributed import Client

        with Client(scheduler_file=str(elsewhere / "scheduler.json"), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        lexicon = os.path.relpath(tmp_path / "mine.tsv")
        run, _ = start(corpus, tmp_path / "far.jsonl", "--cluster", address, "--lexicon", lexicon)
        processes[1].kill()
        assert run.wait(200) == 0, run.stderr.read()
        cli("learn", corpus, "-o", "far", "--cluster", address)
    finally:
        for process in processes:
            process.kill()
            process.wait()
    cli("extract", corpus, "-o", "near.jsonl", "--lexicon", "mine.tsv")
    cli("learn", corpus, "-o", "near")
    assert b"mine.tsv:noisy" in (tmp_path / "far.jsonl").read_bytes()
    for name in (".jsonl", "/aspects.tsv"):
        assert (tmp_path / f"far{name}").read_bytes() == (tmp_path / f"near{name}").read_bytes()


def test_a_repeated_text_is_done_once_and_keeps_its_own_id_and_fields(
    counting, write, tmp_path, records
):
    rows = "".join(f"r{n},{['Great lamp.', 'Awful cord.'][n % 2]},{n}\n" for n in range(200))
    file, out = write("in.csv", f"id,text,n\n{rows}"), tmp_path / "out.jsonl"
    rulekit.extract(file, out, keep="n", parser="counting", plugins=[counting], workers=1)
    assert counting.parsed == ["Great lamp.", "Awful cord."]
    found = [(r["id"], r["fields"], r["opinions"][0]["polarity"]) for r in records(out.read_text())]
    assert found == [(f"r{n}", {"n": str(n)}, ["positive", "negative"][n % 2]) for n in range(200)]


def test_a_repeated_text_keeps_its_own_column(rules_pipeline):
    names = ["pros", "cons", "pros"]
    reviews = [rulekit.Review("Flimsy lid.", columns=[Column(name, 0, 11)]) for name in names]
    results = results_of(rules_pipeline, reviews)
    assert [(r.columns[0].name, r.opinions[0].column) for r in results] == [(n, n) for n in names]
