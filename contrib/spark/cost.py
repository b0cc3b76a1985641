"""Measures the job against one process. Run it through `./test --cost [STATEMENTS]`, on Linux."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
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


def cpu_ticks() -> dict[int, int]:
    """Returns the CPU time of this process and of each of its descendants."""
    stats: dict[int, list[str]] = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            stats[int(stat.parent.name)] = stat.read_text().rpartition(")")[2].split()
    family = [os.getpid()]
    for parent in family:
        family += [pid for pid, fields in stats.items() if int(fields[1]) == parent]
    return {pid: int(stats[pid][11]) + int(stats[pid][12]) for pid in family}


def report(what: str, statements: int, work: Callable[[], object]) -> None:
    # Sampled, because Spark's Python workers end without anyone collecting their times.
    before, began = cpu_ticks(), time.monotonic()
    latest = dict(before)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(work)
        while not running.done():
            wait([running], timeout=0.5)
            latest |= cpu_ticks()
        running.result()
    wall = time.monotonic() - began
    cpu = (sum(latest.values()) - sum(before.values())) / os.sysconf("SC_CLK_TCK")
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
