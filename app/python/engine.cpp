// The module spinodal._engine. It only converts; the package beside it is what users call.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/set.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include <nlohmann/json.hpp>

#include "engine/analysis/grain_table.hpp"
#include "engine/device/compute/failure.hpp"
#include "engine/io/results/arrays.hpp"
#include "engine/io/results/checkpoint.hpp"
#include "engine/io/results/colormap.hpp"
#include "engine/io/results/columns.hpp"
#include "engine/io/results/exports.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/model/scenario/presets.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/run/study/fit.hpp"
#include "engine/run/study/input_files.hpp"
#include "engine/run/study/scripted_run.hpp"
#include "engine/run/study/side_by_side.hpp"
#include "engine/run/study/statistics.hpp"
#include "engine/run/study/verification.hpp"

namespace spinodal {
namespace {

namespace nb = nanobind;

using Texts = std::vector<std::string>;
using Files = std::map<std::string, nb::bytes>;
using Values = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;
/// For a call that touches no Python object.
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

/// One for each device, so that a program is compiled only once. They outlive the interpreter, since a driver
/// may be gone before a static's destructor runs.
class Contexts {
public:
    static Contexts& all() {
        static auto* const contexts = new Contexts;
        return *contexts;
    }

    std::shared_ptr<Context> on(std::optional<int> number) {
        const std::lock_guard lock(mutex_);
        if (devices_.empty()) devices_ = list_devices();
        const Device device = choose_device(devices_, number);
        std::shared_ptr<Context>& context = contexts_[device.number];
        if (!context) context = std::make_shared<Context>(device);
        return context;
    }

    void await_builds() {
        const std::lock_guard lock(mutex_);
        for (const auto& [number, context] : contexts_) {
            if (context) context->await_builds();
        }
    }

private:
    std::mutex mutex_;
    std::vector<Device> devices_;
    std::map<int, std::shared_ptr<Context>> contexts_;
};

KeptFiles kept(const Files& files) {
    KeptFiles all;
    for (const auto& [name, bytes] : files)
        all[name] = {std::make_shared<const std::string>(bytes.c_str(), bytes.size())};
    return all;
}

/// A flat NumPy array that owns them.
nb::object array_of(Numbers numbers) {
    return std::visit(
        []<typename Real>(std::vector<Real>& values) {
            auto* owned = new std::vector<Real>(std::move(values));
            const nb::capsule owner(
                owned, [](void* place) noexcept { delete static_cast<std::vector<Real>*>(place); });
            return nb::cast(nb::ndarray<nb::numpy, Real>(owned->data(), {owned->size()}, owner));
        },
        numbers);
}

auto without_gil(const auto& work) {
    const nb::gil_scoped_release released;
    return work();
}

nb::dict history_of(ScriptedRun& run) {
    const Columns columns(run.simulation().scenario(), run.rows());
    const Texts names = columns.names();
    std::vector<std::vector<double>> lists(names.size());
    for (const Row& row : run.rows()) {
        for (std::size_t i = 0; const double value : columns.values(row.sample)) lists[i++].push_back(value);
    }
    nb::dict table;
    for (std::size_t i = 0; i < names.size(); ++i) table[names[i].c_str()] = array_of(std::move(lists[i]));
    return table;
}

void bind_scenarios(nb::module_& module) {
    nb::class_<Scenario>(module, "Scenario")
        .def_static("load", [](const std::filesystem::path& name, const Texts& overrides,
                               const Files& files) { return load_scenario(name, overrides, kept(files)); })
        .def_static(
            "read",
            [](const std::string& toml, const std::string& source, const Texts& overrides,
               const Files& files) { return read_scenario(toml, source, overrides, {}, kept(files)); })
        .def("overridden", [](const Scenario& scenario, const Texts& overrides,
                              const Files& files) { return overridden(scenario, overrides, kept(files)); })
        .def("text", [](const Scenario& scenario) { return write_scenario(scenario); })
        .def("files", [](const Scenario& scenario) { return InputFiles().add_named_by(scenario).paths(); })
        .def("field_names", &Scenario::field_names)
        .def("array_names", &array_names)
        .def("shown_index", &Scenario::shown_index)
        .def("parameters",
             [](const Scenario& scenario) {
                 nb::dict all;
                 for (const Parameter& each : scenario.parameters)
                     all[each.name.c_str()] =
                         each.schedule.empty() ? nb::cast(each.value) : nb::cast(each.schedule);
                 return all;
             })
        .def("coordinates",
             [](const Scenario& scenario, int axis) {
                 const Grid grid = grid_of(scenario);
                 std::vector<double> places(grid.size.at(axis));
                 for (std::size_t i = 0; i < places.size(); ++i) places[i] = grid.coordinate(axis, i);
                 return array_of(std::move(places));
             })
        .def("colours",
             [](const Scenario& scenario) {
                 const auto& colours = palette(scenario.colormap);
                 return std::vector<Rgb>(colours.begin(), colours.end());
             })
        .def("units", [](const Scenario& scenario) { return scenario.units.named(); })
        .def_ro("size", &Scenario::size)
        .def_ro("end", &Scenario::end)
        .def_ro("stop", &Scenario::stop);
    module.def("require_writable",
               [](const std::filesystem::path& path, const std::vector<std::filesystem::path>& read) {
                   InputFiles inputs;
                   for (const std::filesystem::path& each : read) inputs.add(each);
                   inputs.require_writable(path);
               });
    module.def("presets", &preset_names);
    module.def("is_preset", [](const std::filesystem::path& path) { return is_preset(path.string()); });
    module.def("is_checkpoint",
               [](const std::filesystem::path& path) { return !is_preset(path) && is_checkpoint(path); });
}

void bind_runs(nb::module_& module) {
    nb::class_<ScriptedRun>(module, "Run")
        .def_static(
            "start",
            [](const Scenario& scenario, std::optional<int> device) {
                return std::make_unique<ScriptedRun>(Contexts::all().on(device), scenario);
            },
            nb::arg(), nb::arg().none(), WithoutGil())
        .def_static(
            "load",
            [](const std::filesystem::path& path, std::optional<int> device) {
                const Checkpoint checkpoint = read_checkpoint(path);
                return std::make_unique<ScriptedRun>(Contexts::all().on(device), checkpoint);
            },
            nb::arg(), nb::arg().none(), WithoutGil())
        .def("aim", &ScriptedRun::aim, WithoutGil())
        .def("advance", &ScriptedRun::advance, WithoutGil())
        .def("record", nb::overload_cast<>(&ScriptedRun::record), WithoutGil())
        .def("change", &ScriptedRun::change, WithoutGil())
        .def("reset", &ScriptedRun::reset, WithoutGil())
        .def("save", &ScriptedRun::save, WithoutGil())
        .def(
            "export",
            [](ScriptedRun& run, const std::filesystem::path& path) {
                if (!is_export(path))
                    throw InputError("The name must end in .npy, .vti, .pvd, .tif or .stl.");
                export_fields(path, TimeSeries::of(std::make_shared<Snapshot>(run.simulation().keep(true))),
                              [&] { return run.simulation().pipeline().shared_context(); });
            },
            WithoutGil())
        .def("set_field",
             [](ScriptedRun& run, std::size_t field, const Values& values) {
                 if (values.size() != grid_of(run.simulation().scenario()).cells())
                     throw InputError("The array does not have the size of the grid.");
                 without_gil([&] { run.set_field(field, {values.data(), values.size()}); });
             })
        .def("field",
             [](ScriptedRun& run, std::size_t field) {
                 const std::size_t cells = grid_of(run.simulation().scenario()).cells();
                 return array_of(without_gil(
                     [&] { return run.simulation().fields().read_exactly(field * cells, cells); }));
             })
        .def("outputs",
             [](ScriptedRun& run) {
                 return array_of(without_gil([&] { return run.simulation().read_outputs(); }));
             })
        .def("structure",
             [](ScriptedRun& run, std::size_t field) {
                 const StructureFactor& structure = run.simulation().structures().at(field);
                 return std::pair(array_of(structure.k), array_of(structure.s));
             })
        .def("history", &history_of)
        .def("scenario", [](ScriptedRun& run) { return run.simulation().scenario(); })
        .def("time", [](ScriptedRun& run) { return run.simulation().clock().time(); })
        .def("step", [](ScriptedRun& run) { return run.simulation().clock().step(); })
        .def("device", [](ScriptedRun& run) { return run.simulation().pipeline().context().device().name; })
        .def("take_messages", &ScriptedRun::take_messages);
}

/// The lists have x first.
Grid grid_of_array(const Values& values, const std::vector<double>& spacing, const std::vector<bool>& walls) {
    Grid grid{.axes = static_cast<int>(values.ndim())};
    for (std::size_t axis = 0; axis < values.ndim(); ++axis) {
        grid.size.at(axis) = values.shape(values.ndim() - 1 - axis);
        grid.length.at(axis) = spacing.at(axis) * static_cast<double>(grid.size.at(axis));
        grid.wall.at(axis) = walls.at(axis);
    }
    return grid;
}

auto grains_of(const Values& labels, const std::vector<bool>& walls) {
    std::map<long, std::pair<std::size_t, std::set<long>>> all;
    for (auto& [number, grain] :
         grain_table(grid_of_array(labels, {1, 1, 1}, walls), {labels.data(), labels.size()}))
        all[number] = {grain.cells, std::move(grain.neighbours)};
    return all;
}

/// The JSON of `spinodal analyze`.
std::string analyze(const Values& values, const std::vector<double>& spacing, const std::vector<bool>& walls,
                    std::optional<double> threshold, const std::string& phase, std::optional<int> device) {
    const Grid grid = grid_of_array(values, spacing, walls);
    const nb::gil_scoped_release released;
    return statistics({Contexts::all().on(device), grid, {values.data(), values.size()}}, threshold, phase,
                      {})
        .dump();
}

/// Lets Ctrl-C end a long call that works without the GIL.
Observer interruptible() {
    return {.progress = [](const Progress&) {
        const nb::gil_scoped_acquire held;
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
    }};
}

void bind_studies(nb::module_& module) {
    module.def(
        "verify",
        [](const Scenario& scenario, std::optional<int> device) {
            return json_text(verify(Contexts::all().on(device), scenario, interruptible()).json());
        },
        nb::arg(), nb::arg().none(), WithoutGil());
    module.def(
        "fit",
        [](const Scenario& scenario, const std::filesystem::path& data, const Texts& keys,
           const Texts& columns, std::optional<int> device) {
            return json_text(fit(Contexts::all().on(device), scenario,
                                 *read_fit_data(data, scenario, columns), keys, interruptible())
                                 .json());
        },
        nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), WithoutGil());
    nb::class_<SideBySide>(module, "SideBySide")
        .def_static(
            "plan",
            [](const Scenario& scenario, std::size_t runs, std::optional<int> device) {
                return SideBySide(Contexts::all().on(device), scenario, runs, true);
            },
            nb::arg(), nb::arg(), nb::arg().none(), WithoutGil())
        .def_ro("threads", &SideBySide::threads)
        .def(
            "start",
            [](const SideBySide& runs, const Scenario& scenario) {
                return std::make_unique<ScriptedRun>(runs.context, scenario);
            },
            WithoutGil());
}

void bind_errors(nb::module_& module) {
    // OpenCL's errors have no useful text of their own. Translators that are added later come first.
    nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
        try {
            std::rethrow_exception(thrown);
        } catch (const cl::Error& error) {
            PyErr_SetString(is_lack_of_memory(error.err()) ? PyExc_MemoryError : PyExc_RuntimeError,
                            explain(error).c_str());
        }
    });
    const nb::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
    input_error.attr("__doc__") =
        "Something to mend in a scenario or in a call. Its text gives the cause and the cure.";
    const nb::exception<BlowUp> blow_up(module, "BlowUp", input_error);
    blow_up.attr("__doc__") = "A step blew up. The simulation is back on its last good state.";
    for (const nb::handle error : {nb::handle(input_error), nb::handle(blow_up)})
        error.attr("__module__") = "spinodal";
}

}  // namespace
}  // namespace spinodal

NB_MODULE(_engine, module) {
    using namespace spinodal;
    nb::set_leak_warnings(false);  // They would blame us for what a notebook still holds at its end.
    bind_errors(module);
    bind_scenarios(module);
    bind_runs(module);
    bind_studies(module);
    module.def("analyze", &analyze, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
               nb::arg().none());
    module.def("grain_table", &grains_of);
    module.def("devices", [] {
        Texts names;
        for (const Device& device : list_devices()) names.push_back(device.name);
        return names;
    });
    module.def(
        "await_builds", [] { Contexts::all().await_builds(); }, WithoutGil());
    module.def("never_free", [](nb::handle object) { object.inc_ref(); });
    module.attr("version") = SPINODAL_VERSION;
}
