"""Free energies from thermodynamic databases, through pycalphad."""

import os
from collections.abc import Mapping
from typing import Any

from ._engine import InputError

GAS_CONSTANT = 8.3145  # As pycalphad has it.


class Printer:
    """Writes an expression of SymEngine as a formula. `names` has the text for each symbol."""

    def __init__(self, names: dict[Any, str], typical: dict[Any, float]) -> None:
        self.names, self.typical = names, typical

    def __call__(self, node: Any) -> str:
        kind, parts = type(node).__name__, node.args
        if node.is_Number or not node.free_symbols:
            return f"({float(node)!r})" if float(node) < 0 else repr(float(node)).removesuffix(".0")
        if node in self.names:
            return self.names[node]
        if kind == "Piecewise":
            return self.choice(parts)
        if kind == "Pow" and str(parts[0]) == "E":
            return f"exp({self(parts[1])})"
        if kind in ("log", "Abs"):
            return f"{kind.lower()}({self(parts[0])})"
        signs = {"Add": " + ", "Mul": " * ", "Pow": "^"}
        if kind not in signs:
            raise InputError(f"This phase's energy holds {node}, which a formula cannot express.")
        return "(" + signs[kind].join(map(self, parts)) + ")"

    def choice(self, parts: tuple[Any, ...]) -> str:
        """pycalphad guards each logarithm with a choice by one fraction, and our logarithms need none."""
        if not parts:
            return "0"
        value, condition, *rest = parts
        if not condition.free_symbols or any(side in self.typical for side in condition.args):
            return self(value) if condition.subs(self.typical) == True else self.choice(tuple(rest))  # noqa: E712
        tests = condition.args if type(condition).__name__ == "And" else [condition]
        text = self(value)
        for test in tests:
            sign = {"StrictLessThan": "<", "LessThan": "<=", "Unequality": "!=", "Equality": "=="}[type(test).__name__]
            text = f"if({self(test.args[0])} {sign} {self(test.args[1])}, {text}, {self.choice(tuple(rest))})"
        return text


def from_calphad(
    database: Any, phase: str, composition: Mapping[str, float], temperature: float, noise: float = 0.005
) -> dict[str, Any]:
    """A scenario whose free energy is the Gibbs energy of mixing of one phase of a TDB file.

    It needs pycalphad: `pip install 'spinodal[calphad]'`.

    >>> scenario = from_calphad("alzn.tdb", "FCC_A1", {"AL": 0.65, "ZN": 0.35}, 600)  # doctest: +SKIP
    >>> sim = Simulation(scenario, set={"grid.size": [256], "fields.zn.kappa": 0.1})  # doctest: +SKIP

    The first element is the solvent. The mole fraction of each other one is a field, named in lower case. The
    definition `G` is in J/mol, and the free energy is G/RT, where the parameter `T` stays live. The grid, each κ and
    each mobility are yours to set.

    Args:
        database: The path of a TDB file, or a `pycalphad.Database`.
        phase: The name of a phase in which the elements mix on one sublattice.
        composition: The mole fraction of each element at the start. They add up to 1.
        temperature: In kelvin.
        noise: The size of the random part of each initial field.
    """
    try:
        from pycalphad import Database, Model, variables
    except ImportError as error:
        raise ImportError("from_calphad needs pycalphad. Install it with: pip install 'spinodal[calphad]'") from error

    if isinstance(database, str | os.PathLike):
        try:
            with open(database, encoding="utf-8-sig", errors="replace") as file:
                database = Database.from_file(file, fmt="tdb")
        except Exception as error:
            raise InputError(f"Cannot read {database} as a TDB file: {error}") from error
    fractions = {element.upper(): float(fraction) for element, fraction in composition.items()}
    phase = phase.upper()
    for kind, names, known in (("phase", [phase], database.phases), ("element", fractions, database.elements)):
        if missing := [name for name in names if name not in known]:
            raise InputError(f"The database has no {kind} {missing[0]}. Choose from: {', '.join(sorted(known))}")
    if len(fractions) < 2 or min(fractions.values()) <= 0 or abs(sum(fractions.values()) - 1) > 1e-6:
        raise InputError(f"composition needs two or more mole fractions above 0 that add up to 1, not {composition}.")
    if not temperature > 0:
        raise InputError(f"temperature is in kelvin, so it must be above 0, not {temperature}.")

    sublattices = [{species.name for species in each} for each in database.phases[phase].constituents]
    mixing = [each & {*fractions} for each in sublattices if each & {*fractions}]
    if mixing != [{*fractions}] or any("VA" not in each for each in sublattices if not each & {*fractions}):
        raise InputError(
            f"{', '.join(fractions)} do not mix on one sublattice of {phase}, so its energy is no formula of their "
            "mole fractions alone. Choose a substitutional phase, such as FCC_A1 or LIQUID."
        )
    needs_vacancies = any(not each & {*fractions} for each in sublattices)
    model = Model(database, [*fractions, *["VA"] * needs_vacancies], phase)
    solvent, *solutes = fractions
    texts = {element: element.lower() for element in solutes}
    texts[solvent] = f"(1 - {' - '.join(texts.values())})"
    sites = {site: site.species.name for site in model.site_fractions}
    if sorted(name for name in sites.values() if name != "VA") != sorted(fractions):
        raise InputError(f"{phase} holds molecules or ions, so its energy is no formula of mole fractions alone.")
    energy = model.GM_MIX.subs({site: 1 for site, name in sites.items() if name == "VA"} | {variables.P: 101325})
    atoms = {site: name for site, name in sites.items() if name != "VA"}
    printer = Printer(
        {site: texts[name] for site, name in atoms.items()} | {variables.T: "T"},
        {site: fractions[name] for site, name in atoms.items()},
    )
    return {
        "title": f"{'-'.join(name.capitalize() for name in fractions)}, {phase}",
        "parameters": {
            "T": {"value": temperature, "min": 0.7 * temperature, "max": 1.3 * temperature, "help": "In K."}
        },
        "definitions": {"G": printer(energy)},
        "model": {"free_energy": f"G / ({GAS_CONSTANT} * T)"},
        "fields": {texts[name]: {"initial": f"{fractions[name]} + {noise} * noise()"} for name in solutes},
    }
