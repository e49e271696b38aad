"""What `dlx best`, HiGHS and CP-SAT hold after some seconds on one core, as a Markdown table.

The peers get each file as `--emit lp` writes it. They need highspy and ortools, which cannot be
loaded together, so each runs in a process of its own.
"""

from __future__ import annotations

import argparse
import json
import multiprocessing
import os
import subprocess
import tempfile
from pathlib import Path


def highs(lp: Path, seconds: float) -> float | None:
    """It also saves the model as MPS, which is what CP-SAT reads."""
    import highspy

    solver = highspy.Highs()
    options = {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0, "time_limit": seconds}
    for name, value in options.items():
        solver.setOptionValue(name, value)
    solver.readModel(str(lp))
    solver.writeModel(str(lp.with_suffix(".mps")))
    solver.run()
    return float(solver.getObjectiveValue()) if solver.getSolution().value_valid else None


def cp_sat(lp: Path, seconds: float) -> float | None:
    """Its eight workers share the core, since one alone runs none of its heuristics."""
    from ortools.linear_solver.python import model_builder

    model, solver = model_builder.Model(), model_builder.Solver("sat")
    model.import_from_mps_file(str(lp.with_suffix(".mps")))
    solver.set_time_limit_in_seconds(seconds)
    solver.set_solver_specific_parameters("num_workers:8")
    has_solution = solver.solve(model).name in ("OPTIMAL", "FEASIBLE")
    return float(solver.objective_value) if has_solution else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dlx", help="the command, built for release")
    parser.add_argument("files", nargs="+", type=Path, help="cover files with costs")
    parser.add_argument("--seconds", type=float, default=10)
    args = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    print("| problem | dlx | HiGHS | CP-SAT |\n| --- | --- | --- | --- |")
    for file in args.files:
        best = [args.dlx, "best", str(file)]
        flags = ["--threads", "1", "--json", "--time-limit", str(args.seconds)]
        answer = subprocess.run([*best, *flags], stdout=subprocess.PIPE, check=False).stdout
        costs = [json.loads(answer)["cost"] if answer else None]
        with tempfile.TemporaryDirectory() as folder:
            lp = Path(folder, "problem.lp")
            lp.write_bytes(subprocess.check_output([*best, "--emit", "lp"]))
            for peer in (highs, cp_sat):
                with multiprocessing.Pool(1) as pool:
                    costs.append(pool.apply(peer, (lp, args.seconds)))
        cells = ["none" if cost is None else f"{cost:,.10g}" for cost in costs]
        print("|", " | ".join([file.stem, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
