"""Runs the job in each folder that is named on mrjob's inline runner, and prints the results."""

import json
import os
import runpy
import sys
from pathlib import Path


def run(folder):
    os.chdir(folder)
    sys.path.insert(0, folder)
    with open("arguments.json") as file:
        arguments = ["--runner=inline", "--no-conf", "--num-cores=2", *json.load(file)]
    job = runpy.run_path(os.path.abspath("job.py"))["Job"]
    job.mr_job_script = staticmethod(lambda: os.path.join(folder, "job.py"))
    with job(arguments).make_runner() as runner:
        runner.run()
        parts = sorted(Path(runner.get_output_dir()).glob("part-*"))
        return {
            "output": b"".join(map(Path.read_bytes, parts)).decode(),
            "counters": runner.counters(),
        }


if __name__ == "__main__":
    print(json.dumps(list(map(run, sys.argv[1:]))))
