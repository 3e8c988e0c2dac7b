"""Takes the energy of fcc Al-Zn from a TDB file, and lets an alloy separate until it shows the miscibility gap.

The database is that of an Mey (Z. Metallkd. 84, 1993), which comes with pycalphad.
"""

from importlib.resources import files

import spinodal


def main(temperature: float = 600) -> tuple[float, float]:
    database = files("pycalphad") / "tests/databases/alzn_mey.tdb"
    scenario = spinodal.from_calphad(str(database), "FCC_A1", {"AL": 0.65, "ZN": 0.35}, temperature)
    # One long wave at the start grows into one flat layer of each phase, so no curvature shifts their compositions.
    layers = {"grid.size": [256], "fields.zn.kappa": 0.5, "fields.zn.initial": "0.35 + 0.05 * cos(2 * pi * x / 256)"}
    zinc = spinodal.Simulation(scenario, set=layers).run(until=1e7).fields["zn"]
    print(f"At {temperature} K the gap runs from {zinc.min():.6f} to {zinc.max():.6f} of zinc.")
    return float(zinc.min()), float(zinc.max())


if __name__ == "__main__":
    main()
