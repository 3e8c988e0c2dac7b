"""What is exported is read back by VTK and tifffile."""

import csv
import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import h5py
import matplotlib.image
import numpy as np
import pytest
import tifffile
import tomlkit
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersCore import vtkFeatureEdges, vtkMassProperties
from vtkmodules.vtkIOGeometry import vtkSTLReader
from vtkmodules.vtkIOXML import vtkXMLImageDataReader, vtkXMLImageDataWriter

import spinodal

pytestmark = pytest.mark.filterwarnings("ignore::spinodal.SimulationWarning")

BOX = {"grid.size": [32, 16, 16], "grid.length": [32, 20, 24], "grid.origin": [10, -5, 0], "units.length": "µm"}


def read(reader, path):
    reader.SetFileName(str(path))
    reader.Update()
    return reader.GetOutput()


def values_in(path, name="c"):
    image = read(vtkXMLImageDataReader(), path)
    return vtk_to_numpy(image.GetPointData().GetArray(name)).reshape(image.GetDimensions()[::-1])


@pytest.fixture
def run(well, command):
    """A 3D run in the folder "a run", with snapshots at 0, 0.1, 0.2 and 0.3, and its end at 0.35."""
    settings = BOX | {"output.every": 0.1, "time.end": 0.35, "output.fields": ["c^2"]}
    Path("box.toml").write_text(tomlkit.dumps(well(settings).scenario))
    command("run", "box.toml", "--out", "a run")
    return [np.load(path) for path in [*sorted(Path("a run/snapshots").glob("c_*.npy")), "a run/c.npy"]]


def test_a_pvd_holds_every_snapshot_and_the_end(run, command):
    command("export", "a run", "--out", "R&D é.pvd")
    entries = ElementTree.parse("R&D é.pvd").findall("Collection/DataSet")
    assert [float(entry.get("timestep")) for entry in entries] == [0, 0.1, 0.2, 0.3, 0.35]
    for entry, field in zip(entries, run, strict=True):
        assert np.array_equal(values_in(entry.get("file")), field)
        np.testing.assert_allclose(values_in(entry.get("file"), "c^2"), field**2, atol=1e-15)
    image = read(vtkXMLImageDataReader(), entries[1].get("file"))
    assert (image.GetOrigin(), image.GetSpacing()) == ((10, -5, 0), (1, 1.25, 1.5))

    Path("a run/snapshots/c_0001.npy").unlink()
    assert "1 of its 4" in command("export", "a run", "--out", "b.pvd").stderr
    assert len(ElementTree.parse("b.pvd").findall("Collection/DataSet")) == 4


@pytest.mark.parametrize("flow", [{}, {"density": 1}])
def test_a_vti_holds_vectors_whole(flow):
    # A shear force sin(y) drives vx = sin(y) / viscosity; with inertia, it gets there as 1 - exp(-viscosity t).
    scenario = {
        "grid": {"size": [8, 16], "length": [2 * np.pi, 2 * np.pi]},
        "fields": {"c": {"rate": "0", "initial": "cos(x) + sin(2 * y)"}},
        "flow": {"force": "vector(3 * sin(y), 0)", "viscosity": 2} | flow,
        "output": {"fields": ["grad(c)"]},
    }
    sim = spinodal.Simulation(scenario).run(until=0.5)
    sim.export("flow.vti")
    data = read(vtkXMLImageDataReader(), "flow.vti").GetPointData()
    x, y = (each.ravel() for each in np.meshgrid(*sim.coordinates.values()))
    speed = 1.5 * (1 - np.exp(-1) if flow else 1)
    assert data.GetVectors().GetName() == "v" and data.GetArray("vtkGhostType") is None
    np.testing.assert_allclose(vtk_to_numpy(data.GetVectors()), np.c_[speed * np.sin(y), 0 * x, 0 * x], atol=0.01)
    gradient = np.c_[-np.sin(x), 2 * np.cos(2 * y), 0 * x]
    np.testing.assert_allclose(vtk_to_numpy(data.GetArray("grad(c)")), gradient, atol=1e-9)
    assert np.array_equal(vtk_to_numpy(data.GetArray("vx")), vtk_to_numpy(data.GetVectors())[:, 0])


def test_an_array_may_be_a_map():
    load = np.random.default_rng(1).uniform(size=(12, 16))
    sim = spinodal.Simulation({"maps": {"load": load}, "fields": {"c": {"rate": "load", "initial": "-load"}}})
    np.testing.assert_allclose(sim.run(until=3).fields["c"], 2 * load, atol=1e-9)
    sim.set({"maps.load": -load})
    np.testing.assert_allclose(sim.run(until=4).fields["c"], load, atol=1e-9)


def test_a_vti_hides_what_lies_outside_a_mask_and_reads_back_so(command):
    inside = np.hypot(*np.mgrid[-5:7, -6:10]) < 4.5
    scenario = {"grid": {"size": [16, 12], "mask": inside}, "fields": {"c": {"rate": "lap(c)", "initial": "x"}}}
    spinodal.Simulation(scenario).export("disc.vti")
    image = read(vtkXMLImageDataReader(), "disc.vti")
    assert [image.IsPointVisible(i) for i in range(inside.size)] == inside.ravel().tolist()

    values = vtk_to_numpy(image.GetPointData().GetArray("c"))
    expected = values.reshape(inside.shape).copy()
    values[np.isnan(values)] = 7  # Other programs leave numbers at hidden points.
    writer = vtkXMLImageDataWriter()
    writer.SetInputData(image)
    writer.SetFileName("theirs.vti")
    writer.Write()
    command("export", "theirs.vti", "--out", "back.npy")
    np.testing.assert_array_equal(np.load("back.npy"), expected)


def test_a_tiff_has_its_planes_times_and_pixel_size(run, command):
    command("export", "a run", "--series", "--out", "all.tif")
    with tifffile.TiffFile("all.tif") as file:
        assert file.series[0].axes == "TZYX"
        assert np.array_equal(file.asarray(), np.float32(run))
        assert (file.imagej_metadata["unit"], file.imagej_metadata["spacing"]) == ("um", 1.5)
        assert file.pages[0].resolution == pytest.approx((1, 0.8))
    command("export", "a run", "--out", "last.tiff")
    assert np.array_equal(tifffile.imread("last.tiff"), np.float32(run[-1]))
    found = json.loads(command("analyze", "last.tiff", "--json").stdout)
    assert (found["pixel_size"], found["pixel_unit"]) == (pytest.approx([1, 1.25, 1.5]), "µm")


def test_a_tiff_of_a_grid_in_metres_is_in_nanometres(well):
    well({"grid.length": [6.4e-9, 6.4e-9], "units.length": "m", "fields.c.kappa": 1e-19}).export("small.tif")
    with tifffile.TiffFile("small.tif") as file:
        assert (file.imagej_metadata["unit"], file.pages[0].resolution) == ("nm", pytest.approx((10, 5)))


def test_a_snapshot_or_any_array_exports(run, command):
    command("export", "a run/snapshots/c_0001.npy", "--out", "one.vti")
    image = read(vtkXMLImageDataReader(), "one.vti")
    assert image.GetFieldData().GetArray("TimeValue").GetValue(0) == 0.1 and image.GetSpacing() == (1, 1.25, 1.5)
    assert np.array_equal(values_in("one.vti"), run[1])
    command("export", "a run/snapshots/c^2_0002.npy", "--out", "square.npy")
    np.testing.assert_allclose(np.load("square.npy"), run[2] ** 2, atol=1e-15)

    shutil.copy("a run/snapshots/c_0001.npy", "loose.npy")
    command("export", "loose.npy", "--out", "loose.vti")
    assert np.array_equal(values_in("loose.vti", "u"), run[1])
    assert "no scenario" in command("run", "loose.npy", "--out", "x", status=2).stderr

    def figure(source, **settings):
        command("export", source, "--bare", "--no-scale-bar", "--width", "128", "--out", "a.png", **settings)
        return matplotlib.image.imread("a.png")

    assert np.array_equal(figure("a run/c.npy"), figure("a run"))
    assert not np.array_equal(figure("a run/snapshots/c_0001.npy"), figure("a run"))
    np.save("holed.npy", np.where(run[1][0] > 0.01, np.nan, run[1][0]))
    assert figure("holed.npy").std() > 0


@pytest.mark.parametrize("boundary", ["periodic", "no-flux"])
def test_an_stl_is_closed_and_holds_the_phase(well, boundary):
    def surface(initial, **more):
        well(BOX | {"grid.boundary": boundary, "fields.c.initial": initial, "view.level": 0} | more).export("a.stl")
        mesh = read(vtkSTLReader(), "a.stl")
        faults = vtkFeatureEdges()
        faults.SetInputData(mesh)
        faults.FeatureEdgesOff()
        faults.BoundaryEdgesOn()
        faults.NonManifoldEdgesOn()
        faults.Update()
        assert faults.GetOutput().GetNumberOfCells() == 0
        corners = np.fromfile("a.stl", [("n", "<3f4"), ("p", "<(3,3)f4"), ("a", "<u2")], offset=84)["p"]
        assert len(corners) == mesh.GetNumberOfCells()
        mass = vtkMassProperties()
        mass.SetInputData(mesh)
        mass.Update()
        assert np.linalg.det(np.float64(corners)).sum() / 6 == pytest.approx(mass.GetVolume(), rel=1e-4)
        return mass.GetVolume()

    ball = "8 - sqrt((x - 26)^2 + (y - 5)^2 + (z - 12)^2)"
    assert surface(ball) == pytest.approx(4 / 3 * np.pi * 8**3, rel=0.03)
    assert surface(ball) + surface(ball, **{"analysis.phase": "low"}) == pytest.approx(32 * 20 * 24, rel=1e-3)
    assert 0.3 < surface("noise()") / (32 * 20 * 24) < 0.5
    with pytest.raises(spinodal.InputError, match="3D grid"):
        well().export("flat.stl")


def test_a_scattering_curve_is_scaled_to_the_time_that_it_matches(well, command):
    sim = well({"output.per_decade": 1, "time.end": 100}).run(until=10)
    k, s = sim.structure_factor()
    sim.run().save("a.h5")
    np.savetxt("saxs.dat", np.c_[k / 10, 250 * s, 5 * s][:8], header="q (1/A)  I(q)  dI")
    done = command("plot", "a.h5", "--chart=structure", "--times=10,100", "--overlay=saxs.dat", "--out=a.csv")
    assert "saxs is 250 × S(k) at t = 10," in done.stderr
    curves = {}
    for name, *point in list(csv.reader(Path("a.csv").read_text().splitlines()))[1:]:
        curves.setdefault(name, []).append([float(number) for number in point])
    assert list(curves) == ["t = 10", "t = 100", "saxs"]
    np.testing.assert_allclose(curves["t = 10"], np.c_[k, s])
    np.testing.assert_allclose(curves["saxs"], np.c_[k, s][:8])


def test_the_curves_of_nxcansas_are_read_with_their_units_errors_and_masks(well, command):
    sim = well({"output.times": [10]}).run(until=10)
    k, s = (each[:8] for each in sim.structure_factor())
    sim.save("a.h5")
    with h5py.File("sans.nxs", "w") as file:
        for name, unit, per_nm, scale in (("front", "1/angstrom", 0.1, 40), ("rear", np.bytes_("1/m"), 1e9, 3)):
            data = file.create_group(f"sasentry01/{name}")
            data.attrs.update(canSAS_class="SASdata", signal="I", I_axes="Q", mask="Mask")
            data["Q"], data["I"], data["Mask"] = per_nm * k, scale * s, np.arange(8) == 2
            data["sigma"] = np.where(np.arange(8) == 5, 1e9, 1) * s
            data["I"][2] = data["I"][5] = 77  # One is masked, and the other has no weight.
            data["Q"].attrs["units"], data["I"].attrs["uncertainties"] = unit, "sigma"
    plot = ("plot", "a.h5", "--chart=structure", "--times=10", "--overlay=sans.nxs", "--out=a.csv")
    said = command(*plot).stderr
    assert "sans 1 is 40 × S(k)" in said and "sans 2 is 3 × S(k)" in said

    with h5py.File("sans.nxs", "w") as file:
        file["entry/data/I"] = file["entry/data/Q"] = np.ones((4, 5))
    assert "2D pattern" in command(*plot, status=2).stderr


def test_an_hdf5_file_of_the_newest_format_is_read_or_called_newer_but_never_damaged():
    values = np.arange(16.0)
    with h5py.File("new.h5", "w", libver="latest") as file:
        file.create_dataset("c", data=values, compression="gzip")
    scenario = {"grid": {"size": [16]}, "fields": {"c": {"rate": "0", "initial": {"file": "new.h5"}}}}
    try:
        assert spinodal.Simulation(scenario).fields["c"] == pytest.approx(values)
    except spinodal.InputError as error:
        assert "newer format" in str(error) and "damaged" not in str(error)
    Path("new.h5").write_bytes(Path("new.h5").read_bytes()[:200])
    with pytest.raises(spinodal.InputError, match="cut short"):
        spinodal.Simulation(scenario)
