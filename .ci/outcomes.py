"""Makes a skipped test a failure, unless another step ran it or skipped-tests.txt excuses it.

go test -json ./... | outcomes.py note FILE    prints what go test would, and adds each test's outcome to FILE
outcomes.py judge FILE                         judges the outcomes of all steps
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

EXCUSES = Path(__file__).with_name("skipped-tests.txt")


def note(outcomes: Path) -> None:
    printed: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    with outcomes.open("a") as file:
        for line in sys.stdin:
            event = json.loads(line) if line.startswith("{") else {"Action": "output", "Output": line}
            action, package, test = event["Action"], event.get("Package", ""), event.get("Test")
            if test is None:
                if action == "fail":  # What a panic or a timeout cut short has no outcome of its own.
                    for key in [key for key in printed if key[0] == package]:
                        print(*printed.pop(key), sep="", end="")
                if event.get("Output", "PASS\n") != "PASS\n":
                    print(event["Output"], end="", flush=True)
            elif action == "output":
                printed[package, test].append(event["Output"])
            elif action in ("pass", "fail", "skip"):
                output = "".join(printed.pop((package, test), []))
                print(json.dumps([package, test, action, output if action == "skip" else ""]), file=file)
                if action == "fail":
                    print(output, end="", flush=True)


def read_excuses() -> dict[str, str]:
    """Maps the name of a test to the reason that it may be skipped."""
    excuses = {}
    for line in EXCUSES.read_text().splitlines():
        if line.strip() and not line.startswith("#"):
            test, _, reason = line.partition(" ")
            if not reason.strip():
                sys.exit(f"{EXCUSES.name} gives no reason for {test}")
            excuses[test] = reason.strip()
    return excuses


def judge(outcomes: Path) -> None:
    ran, skipped = set(), {}
    for package, test, action, output in map(json.loads, outcomes.read_text().splitlines()):
        if action == "skip":
            skipped[package, test] = output
        else:
            ran.add((package, test))

    excuses = read_excuses()
    names = {test for _, test in ran | skipped.keys()}
    faults = [f"{EXCUSES.name} lists {test}, which does not exist" for test in excuses if test not in names]
    for package, test in sorted(skipped.keys() - ran):
        if test in excuses:
            print(f"skipped {test}: {excuses[test]}")
        else:
            faults.append(f"no step ran {test} of {package}, and {EXCUSES.name} lacks it:\n{skipped[package, test]}")
    print(f"{len(ran)} tests ran, {len(ran & skipped.keys())} of them after an earlier step had skipped them")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    {"note": note, "judge": judge}[sys.argv[1]](Path(sys.argv[2]))
