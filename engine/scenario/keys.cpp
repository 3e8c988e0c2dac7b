#include "engine/scenario/keys.hpp"

#include <fmt/core.h>

#include "engine/formula/spelling.hpp"

namespace spinodal {
namespace {

constexpr Bounds positive{.least = 0, .above = true};
constexpr Bounds not_negative{.least = 0};
constexpr double most_points_per_axis = 1 << 28;

std::vector<Key> grid_keys(Scenario& s) {
    return {
        {"format", &s.format, Effect::none, "Format", "The version of the file format.", {.least = 1}},
        {"title", &s.title, Effect::none, "Title", "The name in the window's title bar."},
        {"description", &s.description, Effect::none, "Description", "What the scenario shows."},
        {"grid.size",
         &s.size,
         Effect::rebuild,
         "Points",
         "Grid points along x, y and z: one to three whole numbers. The field is resampled spectrally.",
         {.least = 1, .most = most_points_per_axis}},
        {"grid.length", &s.length, Effect::rebuild, "Box", "The side lengths of the box, one per axis.",
         positive},
        {"grid.origin", &s.origin, Effect::rebuild, "Origin", "The coordinates of the first grid point."},
        {.path = "grid.boundary",
         .slot = &s.boundary,
         .effect = Effect::rebuild,
         .label = "Boundary",
         .help = "What happens at the sides of the box.",
         .choices = {"periodic"},
         .unsupported = {"no-flux"}},
    };
}

Key formula_key(const std::string& path, std::string& text, Effect effect, const char* label,
                const char* help) {
    return {.path = path, .slot = &text, .effect = effect, .label = label, .help = help, .formula = true};
}

std::vector<Key> model_keys(Scenario& s) {
    std::vector<Key> keys;
    for (Parameter& parameter : s.parameters) {
        keys.push_back({parameter_key(parameter), &parameter, Effect::live, parameter.name, parameter.help});
    }
    keys.push_back(formula_key("model.free_energy", s.free_energy, Effect::rebuild, "Free energy f",
                               "The bulk free energy density: a formula in the field and the parameters."));
    for (Field& field : s.fields) {
        keys.push_back(formula_key(field_key(field, "kappa"), field.kappa, Effect::live, "Gradient κ",
                                   "The cost of gradients, (κ/2)|∇u|². Interfaces widen as √κ."));
        keys.push_back(formula_key(field_key(field, "mobility"), field.mobility, Effect::live, "Mobility M",
                                   "How fast the field follows its chemical potential."));
        keys.push_back(
            formula_key(field_key(field, "order"), field.order, Effect::live, "Order s",
                        "1 is Cahn-Hilliard, 0 is Allen-Cahn, and values between are fractional."));
        keys.push_back(formula_key(field_key(field, "initial"), field.initial, Effect::restart,
                                   "Initial field",
                                   "The field at t = 0: a formula in x, y, z, the parameters and noise()."));
    }
    return keys;
}

std::vector<Key> run_keys(Scenario& s) {
    return {
        {"time.end", &s.end, Effect::live, "End time", "A run stops here, and the window pauses.",
         not_negative},
        {.path = "time.scheme",
         .slot = &s.scheme,
         .label = "Scheme",
         .help = "The time-stepping method. \"auto\" is adaptive bdf3, or semi-implicit where a step stands "
                 "alone.",
         .choices = {"auto", "semi-implicit", "backward-euler", "dirk2", "bdf3"}},
        {"time.step", &s.step, Effect::live, "Step Δt",
         "A fixed time step; with a tolerance, the first step. Without one, steps are chosen for you.",
         positive},
        {"time.tolerance", &s.tolerance, Effect::live, "Tolerance",
         "The error allowed in one adaptive step. Ten times less costs bdf3 about twice the steps.",
         positive},
        {"time.stabilizer", &s.stabilizer, Effect::live, "Stabiliser S",
         "Damping for the semi-implicit scheme alone. Half the largest f″ makes every step stable.",
         not_negative},
        {"time.seed", &s.seed, Effect::restart, "Seed", "Chooses the random numbers of noise().",
         not_negative},
        {"time.newton_iterations",
         &s.newton_iterations,
         Effect::live,
         "Newton cap",
         "The most Newton iterations for a stage of backward-euler or dirk2. bdf3 takes just one.",
         {.least = 1, .most = 1000}},
        {"time.newton_tolerance", &s.newton_tolerance, Effect::live, "Newton tol.",
         "Newton's method stops at a correction whose root mean square is below this.", positive},
        {"time.cg_iterations",
         &s.cg_iterations,
         Effect::live,
         "CG cap",
         "The most conjugate gradient iterations for one linear solve.",
         {.least = 1, .most = 100'000}},
        {"time.cg_tolerance",
         &s.cg_tolerance,
         Effect::live,
         "CG tol.",
         "CG stops once its preconditioned residual has shrunk by this factor.",
         {.least = 0, .most = 1, .above = true}},
        {.path = "fft.backend",
         .slot = &s.backend,
         .effect = Effect::rebuild,
         .label = "Back end",
         .help = "The fused kernels are fastest, for 2D powers of two from 64 to 4096. VkFFT takes any grid.",
         .choices = {"auto", "vkfft", "fused"}},
        {.path = "fft.precision",
         .slot = &s.precision,
         .effect = Effect::rebuild,
         .label = "Precision",
         .help = "Single precision needs half the memory, and is far faster on most consumer GPUs.",
         .choices = {"double", "single"}},
        {.path = "fft.dealias",
         .slot = &s.dealias,
         .label = "Dealiasing",
         .help = "Keeps only the modes below N/3 or N/4. A cubic term needs \"half\" to be free of aliasing.",
         .choices = {"none", "two-thirds", "half"}},
        {"output.times", &s.output_times, Effect::live, "Output times",
         "Times that are hit exactly, each with a row and a snapshot, such as [1, 10, 100].", not_negative},
        {"output.probes", &s.probes, Effect::rebuild, "Probes",
         "Points whose nearest grid value is recorded at every step, such as [[50, 25], [10, 10]]."},
        {.path = "view.colormap",
         .slot = &s.colormap,
         .effect = Effect::none,
         .label = "Colours",
         .help = "The colour map of the field.",
         .choices = {"viridis", "magma", "cividis", "blue-red", "grey"}},
        {"view.speed", &s.speed, Effect::none, "Speed limit",
         "The most simulated time that the window covers per second.", positive},
    };
}

}  // namespace

std::vector<Key> keys_of(Scenario& scenario) {
    std::vector<Key> keys;
    for (const auto& section : {grid_keys(scenario), model_keys(scenario), run_keys(scenario)}) {
        keys.insert(keys.end(), section.begin(), section.end());
    }
    return keys;
}

Key find_key(Scenario& scenario, const std::string& path) {
    const auto last_part = [](const std::string& whole) { return whole.substr(whole.rfind('.') + 1); };
    std::vector<std::string> known;
    std::string misplaced;  // The key is right, but stands in the wrong table.
    for (const Key& key : keys_of(scenario)) {
        if (key.path == path) return key;
        if (last_part(key.path) == last_part(path)) misplaced = key.path;
        known.push_back(key.path);
    }
    throw KeyError(path, fmt::format("unknown key. Did you mean {}?",
                                     misplaced.empty() ? nearest(path, known) : misplaced));
}

std::string field_key(const Field& field, const std::string& name) {
    return "fields." + field.name + "." + name;
}

std::string parameter_key(const Parameter& parameter) {
    return "parameters." + parameter.name;
}

}  // namespace spinodal
