"""Measures the job against one process. Run it through `./test --cost [STATEMENTS]`, on Linux."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from pyspark.sql import functions as F

from cluster import local_cluster
from sqlpath_job import main

DDL = """
CREATE SCHEMA utils;
CREATE TABLE orders (id INT, customer INT, total DOUBLE, day DATE) USING parquet;
CREATE TABLE customers (id INT, name STRING, region STRING) USING parquet;
CREATE TABLE rates (id INT) USING parquet;
CREATE TABLE utils.rates (id INT) USING parquet;
"""
JOIN = (
    "SELECT upper(c.region) AS region, sum(o.total) AS total FROM orders o JOIN customers c ON o.customer = c.id "
    "WHERE o.id > %d GROUP BY 1 ORDER BY total DESC"
)
# Check finds the column missing, and diff the table rebound.
FINDING = "SELECT rate FROM rates WHERE id = %d"
AUDITS = (["check"], ["diff", "--to-path", "spark_catalog.utils, DEFAULT_PATH"])


def cpu_seconds(pid: int) -> float:
    """Returns the CPU time of a process and all its descendants, living or waited for."""
    process = Path(f"/proc/{pid}")
    try:
        ticks = sum(map(int, (process / "stat").read_text().rpartition(")")[2].split()[11:15]))
    except OSError:
        return 0
    listed = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, check=False).stdout
    return ticks / os.sysconf("SC_CLK_TCK") + sum(cpu_seconds(int(child)) for child in listed.split())


def report(what: str, statements: int, work: Callable[[], object]) -> None:
    cpu, began = cpu_seconds(os.getpid()), time.monotonic()
    work()
    wall, cpu = time.monotonic() - began, cpu_seconds(os.getpid()) - cpu
    print(f"| {what} | {cpu * 1e6 / statements:.0f} | {wall * 1e6 / statements:.0f} |", flush=True)


def run_alone(command: list[str]) -> None:
    status = subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode
    if status != 1:
        sys.exit(f"{command}: exit status {status}, but the log has findings")


def measure(sqlpath: str, statements: int) -> None:
    Path("init.sql").write_text(DDL)
    subprocess.run([sqlpath, "catalog", "snapshot", "-i", "init.sql", "--out", "catalogs.json"], check=True)
    with local_cluster(Path.cwd()) as spark:
        number = F.col("id")
        sql = F.when(number % 100 == 0, F.format_string(FINDING, number)).otherwise(F.format_string(JOIN, number))
        log = spark.range(statements).select(
            "id", F.format_string("user%d", number % 500).alias("user"), sql.alias("sql")
        )
        log.write.saveAsTable("log")
        log.coalesce(1).write.json(str(Path("json").absolute()))
        next(Path("json").glob("part-*.json")).rename("log.jsonl")

        print("| Per million statements | CPU seconds | Wall seconds |\n|---|--:|--:|")
        for audit in AUDITS:
            job = ["--binary", sqlpath, "--snapshot", "catalogs.json", "--log", "log", "--findings", audit[0]]
            report(f"`{audit[0]}`, the job", statements, partial(main, [*job, "--", *audit]))
            alone = [sqlpath, *audit, "--snapshot", "catalogs.json", "log.jsonl"]
            report(f"`{audit[0]}`, one process", statements, partial(run_alone, alone))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        measure(os.environ["SQLPATH"], int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
