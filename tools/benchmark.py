"""Measure mrviz. Each speed is a ratio to a yardstick that is timed in the same run.

pip install -e ".[bench]" && python tools/benchmark.py
"""

import argparse
import os
import platform

import psutil
from bench import a_class, cluster, homework, in_browser, processes, refusals, rounds, rushes, site

from mrviz.runners.sandbox import build

PARTS = {
    "peers": processes.beside_peers,
    "scaling": processes.scaling,
    "export": processes.export,
    "rounds": rounds.measure,
    "cluster": cluster.measure,
    "streaming": homework.streaming,
    "marking": homework.marking,
    "browser": in_browser.measure,
    "site": site.measure,
    "limits": refusals.measure,
    "class": a_class.measure,
    "rush": rushes.measure,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--users", type=int, default=a_class.USERS, help="the size of the class")
    args = parser.parse_args()
    if args.users < 25:
        parser.error("--users must be at least 25, so that five of them can run endless loops")
    parts = PARTS | {"class": lambda: a_class.measure(args.users)}
    build.ensure()  # so that no part waits for it
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}")
    for part in args.only:
        print(f"\n{part}")
        psutil.cpu_times_percent()
        for line in parts[part]():
            print(f"  {line}", flush=True)
        if stolen := getattr(psutil.cpu_times_percent(), "steal", 0):
            print(f"  (other virtual machines took {stolen:.0f}% of the processors' time)")


if __name__ == "__main__":
    main()
