"""PFHub benchmark 8c: seeds appear at random places and times while the run goes on.

With a steady rate of nucleation in 2D, the solid fraction Y follows Avrami's law, 1 - exp(-K t³). The benchmark is by
Wu et al., Comput. Mater. Sci. 193 (2021).
"""

import numpy as np

import spinodal

SIDE, SEEDS, DURATION, RADIUS = 1000, 100, 600, 2.2


def main(seed: int = 1) -> float:
    box = {"grid.size": [1024, 1024], "grid.length": [SIDE, SIDE], "fields.phi.initial": 0}
    sim = spinodal.Simulation("pfhub-8b", set=box | {"time.step": 0.3, "fft.precision": "single"})
    x, y = sim.coordinates["x"], sim.coordinates["y"][:, np.newaxis]
    random = np.random.default_rng(seed)

    for state in sim.states(np.sort(random.uniform(0, DURATION, SEEDS))):
        phi = state.fields["phi"]
        if phi.mean() > 0.95:
            break
        # To the nearest copy of the seed, since the box is periodic.
        dx, dy = ((along - random.uniform(0, SIDE) + SIDE / 2) % SIDE - SIDE / 2 for along in (x, y))
        sim.fields["phi"] = np.minimum(1, phi + (1 - np.tanh((np.hypot(dx, dy) - RADIUS) / np.sqrt(2))) / 2)

    history = sim.history
    times = np.linspace(*np.interp([0.02, 0.9], history["solid_fraction"], history["time"]))
    solid = np.interp(times, history["time"], history["solid_fraction"])
    slope = float(np.polyfit(np.log(times), np.log(-np.log(1 - solid)), 1)[0])
    print(f"From t = {times[0]:.0f} to {times[-1]:.0f}, the Avrami exponent is {slope:.2f}.")
    return slope


if __name__ == "__main__":
    main()
