"""Run these through ./test, which builds the binary that SQLPATH names."""

import json
import os
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pytest
from pyspark.sql import SparkSession

from cluster import EXECUTORS, local_cluster
from sqlpath_job import main

SQLPATH = os.environ["SQLPATH"]
DDL = """
CREATE SCHEMA farm; CREATE SCHEMA shop;
CREATE TABLE default.crop (id STRING) USING parquet;
CREATE TABLE farm.crop (id STRING, yield INT) USING parquet;
CREATE TABLE shop.crop (id STRING) USING parquet;
SET spark.sql.path.enabled = false;
CREATE FUNCTION default.tax(x INT) RETURNS INT RETURN x;
CREATE FUNCTION shop.tax(x INT) RETURNS INT RETURN x;
CREATE VIEW default.taxed AS SELECT tax(1) AS t;
SET spark.sql.path.enabled = true;
"""
QUERIES = [
    ("SELECT id FROM crop", None),
    ("SELECT yield FROM crop", "farm"),
    ("SELECT 'größe 😀\u2028\r\n', id FROM crops", "farm"),
    ("SELECT id FROM farm.crop", None),
    ("SELECT t FROM default.taxed", None),
    ("SELECT FROM WHERE (", None),
    (None, None),
]
LOG = [
    {"id": i, "user": f"user{i % 3}", "sql": sql, "schema": schema}
    for i, (sql, schema) in enumerate(QUERIES * 100)  # enough for every partition to get each
]
DIFF = ["diff", "--to-path", "spark_catalog.shop, DEFAULT_PATH"]


@pytest.fixture(scope="session")
def spark(tmp_path_factory: pytest.TempPathFactory) -> Iterator[SparkSession]:
    # Optimizing compilers cost a short run more than they save.
    os.environ["JAVA_TOOL_OPTIONS"] = "-XX:TieredStopAtLevel=1"
    with local_cluster(tmp_path_factory.mktemp("spark")) as session:
        rows = [tuple(line.values()) for line in LOG]
        session.createDataFrame(rows, "id LONG, user STRING, sql STRING, schema STRING").write.saveAsTable("log")
        yield session


@pytest.fixture(scope="session")
def snapshot(tmp_path_factory: pytest.TempPathFactory) -> str:
    folder = tmp_path_factory.mktemp("snapshot")
    (folder / "init.sql").write_text(DDL)
    subprocess.run([SQLPATH, "catalog", "snapshot", "-i", "init.sql", "--out", "catalogs.json"], cwd=folder, check=True)
    return str(folder / "catalogs.json")


def run_job(findings: str, snapshot: str, arguments: list[str], *options: str) -> None:
    shared = ["--binary", SQLPATH, "--snapshot", snapshot, "--log", "log", "--partitions", "4"]
    main([*shared, "--findings", findings, *options, "--", *arguments])


def one_process(snapshot: str, arguments: list[str]) -> Counter[tuple[object, ...]]:
    """Reads the findings of a plain run, sharing no code with the job."""
    log = "".join(json.dumps(line) + "\n" for line in LOG).encode()
    command = [SQLPATH, *arguments, "--snapshot", snapshot, "--format", "json", "-"]
    done = subprocess.run(command, input=log, capture_output=True, check=False)
    assert done.returncode == 1, done.stderr
    found: Counter[tuple[object, ...]] = Counter()
    for record in map(json.loads, done.stdout.splitlines()[:-1]):
        line = LOG[record["line"] - 1] if record.get("file") == "-" else None
        origin = (str(line["id"]), line["user"]) if line else (None, None)
        nested = record.get("errors", []) + record.get("warnings", [])
        for finding in nested if record["type"] == "statement" else [record]:
            code = finding.get("change") or finding.get("condition") or finding["code"]
            found[(*origin, code, *map(finding.get, ("message", "column", "ref", "before", "after")))] += 1
    return found


@pytest.mark.parametrize(
    ("arguments", "codes"),
    [
        (["check"], {"TABLE_OR_VIEW_NOT_FOUND", "PARSE_SYNTAX_ERROR", "damaged-line"}),
        (DIFF, {"rebound", "broken", "damaged-line"}),
    ],
    ids=["check", "diff"],
)
def test_findings_equal_one_process(spark: SparkSession, snapshot: str, arguments: list[str], codes: set[str]) -> None:
    run_job(arguments[0] + "_findings", snapshot, arguments)
    table = spark.table(arguments[0] + "_findings")
    rows = table.select("id", "user", "code", "message", "column", "ref", "before", "after").collect()
    assert Counter(map(tuple, rows)) == one_process(snapshot, arguments)
    assert codes <= {row.code for row in rows}


def test_a_session_runs_in_one_task_and_in_order(spark: SparkSession, snapshot: str) -> None:
    steps = list(enumerate(["SELECT yield FROM crop", "USE farm", "SELECT yield FROM crop"]))
    rows = [(f"{session}/{-time}", session, time, sql) for time, sql in reversed(steps) for session in range(20)]
    log = spark.createDataFrame(rows, "id STRING, session INT, time INT, sql STRING")
    log.createOrReplaceTempView("sessions")
    run_job("of_sessions", snapshot, ["check"], "--log", "sessions")
    failed = spark.table("of_sessions").where("type = 'error'").collect()
    assert sorted(row.id for row in failed) == sorted(f"{session}/0" for session in range(20))

    log.drop("time").createOrReplaceTempView("timeless")
    with pytest.raises(ValueError, match="needs a column time"):
        run_job("of_timeless", snapshot, ["check"], "--log", "timeless")


def test_an_empty_log_still_reports_stored_views_once(spark: SparkSession, snapshot: str) -> None:
    spark.table("log").limit(0).createOrReplaceTempView("empty")
    run_job("of_empty", snapshot, DIFF, "--log", "empty")
    rows = spark.table("of_empty").where("type = 'change'").select("id", "after", "via").collect()
    assert list(map(tuple, rows)) == [(None, "spark_catalog.shop.tax", ["spark_catalog.default.taxed"])]


def stand_in(folder: Path, name: str, script: str) -> list[str]:
    """Returns the options that put a shell script in the binary's place, with the binary beside it."""
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    return ["--binary", str(folder / name), "--file", SQLPATH]


@pytest.mark.usefixtures("spark")
def test_each_executor_runs_its_own_copy(snapshot: str, tmp_path: Path) -> None:
    script = f'pwd >> "{tmp_path}/folders"; sleep 1; exec ./sqlpath "$@"'
    run_job("spied", snapshot, ["check"], *stand_in(tmp_path, "spy", script))
    assert len(set((tmp_path / "folders").read_text().splitlines())) == EXECUTORS


@pytest.mark.parametrize(
    ("name", "script", "message"),
    [
        ("killed", './sqlpath "$@" | head -c 500; kill -9 $$', "exit status -9"),
        ("unfinished", './sqlpath "$@" | head -n 2; exit 1', "exit status 1"),
        ("misused", 'exec ./sqlpath "$@" --no-such-flag', "exit status 2.*no-such-flag"),
    ],
    ids=["killed", "unfinished", "misused"],
)
def test_a_crash_fails_the_job(
    spark: SparkSession, snapshot: str, tmp_path: Path, name: str, script: str, message: str
) -> None:
    with pytest.raises(Exception, match=f"sqlpath did not finish .*{message}"):
        run_job(name, snapshot, ["check"], *stand_in(tmp_path, name, script))
    assert not spark.catalog.tableExists(name)


def test_a_log_needs_ids(spark: SparkSession, snapshot: str) -> None:
    spark.table("log").drop("id").createOrReplaceTempView("anonymous")
    with pytest.raises(ValueError, match="no column id"):
        run_job("of_anonymous", snapshot, ["check"], "--log", "anonymous")
