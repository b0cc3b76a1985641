"""Runs `sqlpath check` or `sqlpath diff` over a table of logged queries, and writes the findings as a table.

spark-submit sqlpath_job.py --binary sqlpath --snapshot catalogs.json --log LOG --findings OUT -- diff --to-path ...
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypedDict

from pyspark import SparkFiles, TaskContext
from pyspark.sql import DataFrame, Row, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import IntegralType

LOG_COLUMNS = ("id", "sql", "user", "catalog", "schema", "path", "session")


class Finding(NamedTuple):
    """A row of the findings table."""

    id: str | None
    user: str | None
    type: str
    code: str
    message: str | None
    column: int | None
    kind: str | None
    ref: str | None
    before: str | None
    after: str | None
    via: list[str] | None
    cause: str | None


FINDINGS_SCHEMA = (
    "id STRING, user STRING, type STRING, code STRING, message STRING, column INT, "
    "kind STRING, ref STRING, before STRING, after STRING, via ARRAY<STRING>, cause STRING"
)


class Record(TypedDict, total=False):
    """The fields of sqlpath's JSON records that the job reads."""

    type: str
    file: str
    line: int
    column: int
    errors: list["Record"]
    warnings: list["Record"]
    condition: str
    code: str
    change: str
    message: str
    kind: str
    ref: str
    before: str
    after: str
    via: list[str]
    cause: str


class SqlpathError(RuntimeError):
    """sqlpath crashed or could not run, so a partition's findings are incomplete."""


def audit(log: DataFrame, binary: Path, arguments: Sequence[str], files: Sequence[Path] = ()) -> DataFrame:
    """Returns the findings of `sqlpath ARGUMENTS` over the log. The arguments name each file by its base name."""
    if missing := {"id", "sql"} - {column.lower() for column in log.columns}:
        raise ValueError(f"the log has no column {' or '.join(sorted(missing))}; give it one in a view")
    spark = log.sparkSession
    spark.sparkContext.addPyFile(__file__)
    for file in (binary, *files):
        spark.sparkContext.addFile(str(file.absolute()))
    lines = log_lines(in_order(log))
    # Even an empty log has findings: those in stored views.
    partitions = lines.rdd if lines.rdd.getNumPartitions() else spark.sparkContext.parallelize([], 1)
    command = [f"./{binary.name}", *arguments, "--format", "json", "-"]
    if "check" in arguments:
        command.append("--findings-only")
    return spark.createDataFrame(partitions.mapPartitionsWithIndex(partial(audit_partition, command)), FINDINGS_SCHEMA)


def in_order(log: DataFrame) -> DataFrame:
    """Brings the rows of each session into one partition, in the order in which they ran."""
    types = {field.name.lower(): field.dataType for field in log.schema}
    if "session" not in types:
        return log
    if "time" not in types and not isinstance(types["id"], IntegralType):
        raise ValueError("the log has sessions, so it needs a column time, or ids that count up; give it one in a view")
    session = F.coalesce(F.nullif(F.col("session").cast("string"), F.lit("")), F.col("id").cast("string"))
    order = [column for column in ("time", "id") if column in types]
    return log.repartition(max(log.rdd.getNumPartitions(), 1), session).sortWithinPartitions(*order)


def log_lines(log: DataFrame) -> DataFrame:
    """Returns each row's id, user, and line of JSON."""
    present = {column.lower() for column in log.columns}
    user = F.col("user") if "user" in present else F.lit(None)
    line = F.to_json(F.struct(*(F.col(column).alias(column) for column in LOG_COLUMNS if column in present)))
    return log.select(F.col("id").cast("string"), user.cast("string"), line)


def audit_partition(command: Sequence[str], index: int, rows: Iterable[Row]) -> Iterator[Finding]:
    # Spooled, so that a failure to read the table cannot look like the end of the log.
    origins: list[tuple[str | None, str | None]] = []
    with tempfile.TemporaryFile() as spool:
        for query_id, user, line in rows:
            origins.append((query_id, user))
            spool.write(line.encode() + b"\n")
        spool.seek(0)
        for record in run(command, spool.fileno()):
            if record.get("file") == "-" and "line" in record:
                yield from findings_in(record, *origins[record["line"] - 1])
            elif index == 0:  # Every partition finds what is wrong in the catalogs themselves.
                yield from findings_in(record, None, None)


def run(command: Sequence[str], stdin: int) -> Iterator[Record]:
    """Yields sqlpath's records. Status 1 means findings, but only from a run that reached its summary."""
    task = TaskContext.get()
    # Left alone, every task's process would take all of the executor's cores.
    env = {**os.environ, "GOMAXPROCS": str(task.cpus() if task else 1)}
    folder = SparkFiles.getRootDirectory()
    finished = False
    with tempfile.TemporaryFile() as stderr:
        with subprocess.Popen(
            command, cwd=folder, env=env, stdin=stdin, stdout=subprocess.PIPE, stderr=stderr
        ) as process:
            for line in process.stdout or ():
                if line.endswith(b"\n"):  # A crash may cut the last one short.
                    record: Record = json.loads(line)
                    finished = record["type"] == "summary"
                    yield record
        if process.returncode not in (0, 1) or not finished:
            stderr.seek(0)
            cause = stderr.read(4000).decode(errors="replace")
            raise SqlpathError(f"sqlpath did not finish (exit status {process.returncode}): {cause}")


def findings_in(record: Record, query_id: str | None, user: str | None) -> Iterator[Finding]:
    found: list[tuple[str, Record]] = []
    if record["type"] == "statement":
        found += [("error", error) for error in record.get("errors", [])]
        found += [("warning", warning) for warning in record.get("warnings", [])]
    elif record["type"] in ("change", "error", "warning"):
        found = [(record["type"], record)]
    for finding_type, finding in found:
        yield Finding(
            id=query_id,
            user=user,
            type=finding_type,
            code=finding.get("change") or finding.get("condition") or finding["code"],
            message=finding.get("message"),
            column=finding.get("column"),
            kind=finding.get("kind"),
            ref=finding.get("ref"),
            before=finding.get("before"),
            after=finding.get("after"),
            via=finding.get("via"),
            cause=finding.get("cause"),
        )


def main(argv: Sequence[str] | None = None) -> None:
    cli = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    cli.add_argument("--binary", type=Path, required=True, help="sqlpath, built for the executors")
    cli.add_argument("--snapshot", type=Path, help="written by `sqlpath catalog snapshot`")
    cli.add_argument("--file", type=Path, action="append", default=[], help="another file that the arguments name")
    cli.add_argument("--log", required=True, help="the table or view to read; its columns: " + ", ".join(LOG_COLUMNS))
    cli.add_argument("--findings", required=True, help="the table to write")
    cli.add_argument("--mode", choices=("errorifexists", "overwrite", "append"), default="errorifexists")
    cli.add_argument("--partitions", type=int, help="spread the log over this many tasks")
    cli.add_argument("arguments", nargs="+", help="after --: check or diff, and its flags")
    options = cli.parse_args(argv)

    arguments, files = options.arguments, options.file
    if options.snapshot:
        arguments, files = [*arguments, "--snapshot", options.snapshot.name], [*files, options.snapshot]
    for file in (options.binary, *files):
        if not file.is_file():
            cli.error(f"no such file: {file}")
    log = SparkSession.builder.getOrCreate().table(options.log)
    if options.partitions:
        log = log.repartition(options.partitions)
    audit(log, options.binary, arguments, files).write.saveAsTable(options.findings, mode=options.mode)


if __name__ == "__main__":
    main()
