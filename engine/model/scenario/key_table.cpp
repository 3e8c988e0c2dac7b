// The description of every key.

#include <algorithm>

#include "engine/model/scenario/keys.hpp"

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
         "The grid points along x, y and z, such as [256, 128]. It is required, unless a file gives it. In "
         "the window, one number serves for every axis, and [256] makes a line.",
         {.least = 1, .most = most_points_per_axis}},
        {"grid.length", &s.length, Effect::rebuild, "Box",
         "The side lengths of the box, one for each axis. Without them, the spacing is 1.", positive},
        {"grid.origin", &s.origin, Effect::rebuild, "Origin",
         "The coordinates of the box's first corner. Without them, it lies at 0."},
        {.path = "grid.boundary",
         .slot = &s.boundary,
         .effect = Effect::rebuild,
         .label = "No-flux walls",
         .help = "Whether the box repeats along an axis, or ends at walls that nothing crosses. A list has "
                 "one choice for each axis.",
         .choices = {"periodic", "no-flux"}},
        {.path = "grid.coordinates",
         .slot = &s.coordinates,
         .effect = Effect::rebuild,
         .label = "Coordinates",
         .help = "With any but \"cartesian\", x is a radius. \"axisymmetric\" takes two axes, with y along "
                 "the axis, and the other two take one.",
         .choices = {"cartesian", "axisymmetric", "polar", "spherical"}},
        {.path = "grid.mask",
         .slot = &s.mask,
         .effect = Effect::rebuild,
         .label = "Mask",
         .help = "The domain is where this formula in x, y, z is above 0, or where an image is light. "
                 "Nothing crosses its edge.",
         .formula = true},
        {.path = "grid.surface",
         .slot = &s.surface,
         .effect = Effect::rebuild,
         .label = "Surface",
         .help = "The fields live on the curved surface where this formula in x, y, z is 0. It needs a grid "
                 "of three axes.",
         .formula = true},
        {.path = "grid.derivatives",
         .slot = &s.derivatives,
         .effect = Effect::rebuild,
         .label = "Derivatives",
         .help = "Spectral derivatives, or the order of a stencil. \"auto\" takes stencils where they are "
                 "cheaper or more right, and `spinodal explain` says why.",
         .choices = {"auto", "spectral", "2", "4", "6", "8"}},
        {"units.length", &s.units.length, Effect::none, "Length",
         "A label for axes and exports, such as nm."},
        {"units.time", &s.units.time, Effect::none, "Time", "A label for axes and exports, such as s."},
        {"units.energy", &s.units.energy, Effect::none, "Energy",
         "A label for axes and exports, such as kT."},
    };
}

Key formula_key(const std::string& path, std::string& text, Effect effect, const char* label,
                const char* help) {
    return {.path = path, .slot = &text, .effect = effect, .label = label, .help = help, .formula = true};
}

std::vector<Key> field_keys(Field& field) {
    const auto live = [&](const char* name, std::string& text, const char* label, const char* help) {
        return formula_key(field_key(field, name), text, Effect::live, label, help);
    };
    std::vector<Key> keys{
        {field_key(field, "count"),
         &field.count,
         Effect::rebuild,
         "Count",
         "Makes so many fields with these keys, numbered from 1. sum() adds over them, and i is the number "
         "of each. More than 128 are stored sparsely, and must be 0 almost everywhere.",
         {.least = 1, .most = 100'000}},
        {field_key(field, "slots"),
         &field.slot_count,
         Effect::rebuild,
         "Slots",
         "The members of a sparse family that are kept at each point. A run adds more as it needs them.",
         {.least = 2, .most = Field::most_slots}},
        {field_key(field, "uniform"), &field.is_uniform, Effect::rebuild, "Uniform",
         "With true, the field is one number for the whole domain. It needs a rate, a solve or an update."},
        formula_key(field_key(field, "rate"), field.rate, Effect::rebuild, "Rate ∂/∂t",
                    "The field's whole equation, such as lap(c^3 - c - lap(c)). Without one, the field flows "
                    "down the free energy."),
        formula_key(field_key(field, "solve"), field.solve, Effect::rebuild, "Solve",
                    "An equation that the field obeys at all times, such as lap(phi) = sinh(phi). Equations "
                    "that need each other are solved together."),
        formula_key(field_key(field, "update"), field.update, Effect::rebuild, "Update",
                    "The field's value after each step, such as max(H, psi)."),
        {.path = field_key(field, "bounds"),
         .slot = &field.bounds,
         .effect = Effect::rebuild,
         .label = "Bounds",
         .help = "The least and the greatest value of the field, such as [0, 1]. Either may be a formula, or "
                 "inf.",
         .formula = true},
        formula_key(field_key(field, "total"), field.total, Effect::rebuild, "Total",
                    "What the members of a family add up to at every point."),
        {.path = field_key(field, "monotone"),
         .slot = &field.monotone,
         .effect = Effect::rebuild,
         .label = "Monotone",
         .help = "The field only ever rises, or only ever falls.",
         .choices = {"up", "down"},
         .may_be_empty = true},
        live("kappa", field.kappa, "Gradient κ",
             "The cost of gradients, (κ/2)|∇u|². Interfaces widen as √κ. The default is 1, but 0 with a rate "
             "or a solve, and where the free energy holds the field's derivatives."),
        {.path = field_key(field, "mobility"),
         .slot = &field.mobility,
         .label = "Mobility M",
         .help = "How fast the field follows its chemical potential: a formula such as 1 - c^2, one for each "
                 "axis as [10, 1], or one for each field's potential as { a = 2, b = -1 }.",
         .formula = true},
        formula_key(field_key(field, "source"), field.source, Effect::rebuild, "Source",
                    "What is added to the gradient flow, such as the reaction -k * (c - c0)."),
        live("order", field.order, "Order s",
             "1 is Cahn-Hilliard, 0 is Allen-Cahn, and values between are fractional."),
        live("kT", field.kT, "Noise kT", "The temperature of the thermal noise, in units of energy."),
        live("long_range", field.long_range, "Long range σ",
             "The cost of large domains, which stops the coarsening of a block copolymer."),
        {.path = field_key(field, "misfit"),
         .slot = &field.misfit,
         .label = "Misfit",
         .help = "The strain of the lattice per unit of this field, or its eigenstrain as formulas [xx, yy, "
                 "xy] or [xx, yy, zz, yz, xz, xy]. It needs the elastic constants.",
         .formula = true},
        {.path = field_key(field, "initial"),
         .slot = &field.initial,
         .effect = Effect::restart,
         .label = "Initial field",
         .help =
             "The field at t = 0: a formula in x, y, z, the parameters and noise(), or a picture or an "
             "array. For a family, a file is a map of labels. For a nonlinear solve, it is the first guess.",
         .formula = true}};
    constexpr std::array labels{"Wall at low x", "Wall at high x", "Wall at low y",   "Wall at high y",
                                "Wall at low z", "Wall at high z", "Edge of the mask"};
    for (std::size_t wall = 0; wall < field.walls.size(); ++wall) {
        keys.push_back(
            {.path = wall_key(field, wall),
             .slot = &field.walls.at(wall),
             .label = labels.at(wall),
             .help =
                 R"help(One of { angle = 60 }, { energy = "-h * c" }, { value = 1 }, { flux = 0.01 } and { potential = 0 }. With where = "5 - x" it holds only where that is above 0, and a list gives a wall several parts. Without one, nothing crosses the wall, and interfaces meet it at right angles.)help",
             .formula = true});
    }
    return keys;
}

std::vector<Key> flow_keys(Flow& flow) {
    const Key viscosity = formula_key("flow.viscosity", flow.viscosity, Effect::live, "Viscosity",
                                      "Lets the mixture flow, driven by its interfaces. It may depend on the "
                                      "fields. An empty one stops the flow.");
    if (!flow.is_set()) return {viscosity};
    return {
        viscosity,
        formula_key("flow.density", flow.density, Effect::live, "Density",
                    "Gives the fluid inertia. It may depend on the fields. Without it, or at 0, the flow is "
                    "Stokes flow."),
        formula_key(
            "flow.drag", flow.drag, Effect::live, "Drag",
            "The fluid feels a force of −drag·v for each volume, as in a thin gap or a porous solid."),
        formula_key("flow.force", flow.force, Effect::rebuild, "Force",
                    "A force for each volume, such as vector(0, -g * c)."),
        formula_key("flow.initial", flow.initial, Effect::restart, "Initial velocity",
                    "The velocity at t = 0 of a fluid with a density, such as vector(sin(y), 0)."),
        {.path = "flow.walls",
         .slot = &flow.walls,
         .effect = Effect::rebuild,
         .label = "At walls",
         .help =
             R"help(Whether the fluid sticks to the walls and the mask, slides along them, or passes through. A table has one of those or a velocity for each wall, as in { x_low = "vector(1, 0)", x_high = "open" }.)help",
         .choices = {"no-slip", "slip", "open"},
         .formula = true,
         .takes_more = true}};
}

std::vector<Key> model_keys(Scenario& s, std::optional<std::string_view> only) {
    std::vector<Key> keys;
    const auto is_left_out = [&](const auto& named) { return only && only != named.name; };
    for (Parameter& parameter : s.parameters) {
        if (is_left_out(parameter)) continue;
        keys.push_back({parameter_key(parameter), &parameter, Effect::live, parameter.name, parameter.help});
    }
    for (Table& table : s.tables) {
        keys.push_back(
            {table_key(table), &table, Effect::live, table.name,
             R"(A list or a matrix, such as [[0, 1], [1, 0]] or { file = "chi.csv" }. Formulas count its entries from 1.)"});
    }
    for (Map& map : s.maps) {
        keys.push_back(
            {map_key(map), &map.source, Effect::rebuild, map.name,
             R"(An array that every formula may use by this name, such as { file = "phases.tif" }. It takes the options of a start.)"});
    }
    for (Definition& definition : s.definitions) {
        if (is_left_out(definition)) continue;
        keys.push_back(formula_key(definition_key(definition), definition.formula, Effect::rebuild,
                                   definition.name.c_str(),
                                   "A part of a formula, for use by this name. A name such as \"h(u)\" makes "
                                   "a function. An empty one is removed."));
    }
    keys.push_back(formula_key("model.free_energy", s.free_energy, Effect::rebuild, "Free energy f",
                               "The free energy density: a formula in the fields, their derivatives, the "
                               "place, the time and the parameters. A gradient flow needs one."));
    for (Field& field : s.fields) {
        if (!is_left_out(field)) std::ranges::move(field_keys(field), std::back_inserter(keys));
    }
    std::ranges::move(flow_keys(s.flow), std::back_inserter(keys));
    const char* help =
        "An elastic constant of the cubic lattice, whose axes are those of the box. It may depend on the "
        "fields.";
    keys.push_back(formula_key("elasticity.c11", s.elasticity.c11, Effect::live, "C₁₁", help));
    keys.push_back(formula_key("elasticity.c12", s.elasticity.c12, Effect::live, "C₁₂", help));
    keys.push_back(formula_key("elasticity.c44", s.elasticity.c44, Effect::live, "C₄₄", help));
    keys.push_back(formula_key(
        "elasticity.stiffness", s.elasticity.stiffness, Effect::rebuild, "Stiffness",
        "The name of a table with the whole stiffness, 6 × 6 in Voigt's notation, in place of those three."));
    keys.push_back({.path = "elasticity.angles",
                    .slot = &s.elasticity.angles,
                    .effect = Effect::rebuild,
                    .label = "Orientation",
                    .help = "Turns the lattice about z by this formula, in radians, or by a list of Bunge's "
                            "three angles. For grains, write as in theta[g.label].",
                    .formula = true});
    keys.push_back(
        {.path = "elasticity.stress",
         .slot = &s.elasticity.stress,
         .effect = Effect::rebuild,
         .label = "Mean stress",
         .help =
             "The load, as [xx, yy, xy] or [xx, yy, zz, yz, xz, xy]. Without one, the box is free to expand.",
         .formula = true});
    keys.push_back({.path = "elasticity.strain",
                    .slot = &s.elasticity.strain,
                    .effect = Effect::rebuild,
                    .label = "Mean strain",
                    .help = "Holds the box at this strain, in place of a stress.",
                    .formula = true});
    keys.push_back(
        formula_key("elasticity.pressure", s.elasticity.pressure, Effect::rebuild, "Pressure",
                    "The pressure that loads the edge of a mask. Without one, that edge is free."));
    for (Definition& measure : s.measures) {
        if (is_left_out(measure)) continue;
        keys.push_back(formula_key(measure_key(measure), measure.formula, Effect::rebuild,
                                   measure.name.c_str(),
                                   "A formula whose mean is drawn against time, and is a column of "
                                   "energy.csv. An empty one is removed."));
    }
    return keys;
}

std::vector<Key> run_keys(Scenario& s) {
    return {
        {"time.end", &s.end, Effect::stops, "End time",
         "A run stops here, and the window pauses. The command run needs one, unless it has time.stop or "
         "nothing moves.",
         not_negative},
        formula_key(
            "time.stop", s.stop, Effect::rebuild, "Stop when",
            "A run also ends at the time when this rises above 0 anywhere, such as maximum(d) - 0.99."),
        {.path = "time.scheme",
         .slot = &s.scheme,
         .label = "Scheme",
         .help = "The time-stepping method. \"auto\" takes chebyshev on stencils while that is cheapest, and "
                 "else bdf3 for gradient flows, dirk4 for other models, midpoint for noise, and the "
                 "semi-implicit scheme or dirk2 for fixed steps.",
         .choices = {"auto", "semi-implicit", "backward-euler", "midpoint", "dirk2", "bdf3", "dirk4",
                     "chebyshev"}},
        {"time.step", &s.step, Effect::live, "Step Δt",
         "A fixed time step. With a tolerance, it is only the first step. Without one, steps are chosen for "
         "you.",
         positive},
        {"time.tolerance", &s.tolerance, Effect::live, "Tolerance",
         "The error allowed in one adaptive step, as a share of each field's variation. Ten times less costs "
         "about twice the steps. Each "
         "scheme has its own default, which is 2e-5 for bdf3.",
         positive},
        {"time.stabilizer", &s.stabilizer, Effect::live, "Stabiliser S",
         "Damping for the semi-implicit scheme alone. Half the largest f″ makes every step stable. Without "
         "one, it is 0 where a step is given, and else chosen for you.",
         not_negative},
        {"time.seed", &s.seed, Effect::restart, "Seed",
         "Chooses all random numbers, those of the start and those of the noise.", not_negative},
        {"time.newton_iterations",
         &s.newton_iterations,
         Effect::live,
         "Newton cap",
         "The most Newton iterations for a stage, or a quarter of them near the limit of a logarithm. "
         "Elsewhere bdf3 takes just one.",
         {.least = 1, .most = 1000}},
        {"time.newton_tolerance", &s.newton_tolerance, Effect::live, "Newton tol.",
         "Newton's method stops at a correction whose root mean square is below this share of its field's "
         "variation. The default is a tenth "
         "of the tolerance, or 1e-9 with fixed steps.",
         positive},
        {"time.cg_iterations",
         &s.cg_iterations,
         Effect::live,
         "CG cap",
         "The most iterations for one linear solve: of CG, or of BiCGStab with a mask or a varying mobility.",
         {.least = 1, .most = 100'000}},
        {"time.cg_tolerance",
         &s.cg_tolerance,
         Effect::live,
         "CG tol.",
         "A linear solve stops once its preconditioned residual has shrunk by this factor. The default is "
         "0.01, but 0.001 for backward-euler and 1e-4 with fixed steps.",
         {.least = 0, .most = 1, .above = true}},
        {.path = "fft.backend",
         .slot = &s.backend,
         .effect = Effect::rebuild,
         .label = "Back end",
         .help = "What does the FFTs. The fused kernels take up to eight fields, on 2D and 3D grids whose "
                 "sizes are products of 2, 3 and 5 from 16 to 8192, but not 6561 on a GPU. VkFFT takes all. "
                 "\"auto\" takes the fused kernels where it can, and times both for a long run.",
         .choices = {"auto", "vkfft", "fused"}},
        {"fft.tuning", &s.tuning, Effect::rebuild, "Tuning",
         "The settings of a back end that is chosen by name, as a run records them in its scenario.toml. "
         "They affect speed and round-off only."},
        {.path = "fft.precision",
         .slot = &s.precision,
         .effect = Effect::rebuild,
         .label = "Precision",
         .help = "Single precision needs half the memory, and is far faster on most consumer GPUs. \"auto\" "
                 "is double wherever the device has it.",
         .choices = {"auto", "double", "single"}},
        {.path = "fft.dealias",
         .slot = &s.dealias,
         .label = "Dealiasing",
         .help = "\"two-thirds\" keeps only the modes below N/3, and \"half\" those below N/4. A cubic term "
                 "needs \"half\" to be free of aliasing.",
         .choices = {"none", "two-thirds", "half"}},
        {"output.times", &s.output_times, Effect::stops, "Output times",
         "Times that are hit exactly, each with a row and a snapshot, such as [1, 10, 100].", not_negative},
        {"output.every", &s.output_every, Effect::stops, "Every",
         "Makes each multiple of this time an output time.", positive},
        {"output.per_decade",
         &s.output_per_decade,
         Effect::stops,
         "Per decade",
         "Makes so many output times in each decade, evenly spaced in log time.",
         {.least = 0, .most = 10'000, .above = true}},
        {"output.from", &s.output_from, Effect::stops, "From",
         "Where the times of every and per_decade start. Without it, they start at 0 and at 1.", positive},
        {.path = "output.morphology",
         .slot = &s.morphology,
         .effect = Effect::stops,
         .label = "Morphology",
         .help = "Figures of the pattern to record against time, beside the measures.",
         .choices = {"droplets", "phase_fraction", "interface_area", "euler_characteristic"}},
        {"output.probes", &s.probes, Effect::rebuild, "Probes",
         "Points whose nearest grid value is recorded at every step, such as [[50, 25], [10, 10]]."},
        {.path = "output.fields",
         .slot = &s.output_fields,
         .effect = Effect::rebuild,
         .label = "Quantities",
         .help =
             R"help(Formulas to store beside the fields, and to choose above the view, such as ["mu(c)", "grad(c)"].)help",
         .formula = true},
        {"output.checkpoint_seconds", &s.checkpoint_seconds, Effect::none, "Checkpoints",
         "The seconds between two checkpoints of a run or a sweep. The default is 30.", positive},
    };
}

std::vector<Key> view_keys(Scenario& s) {
    return {
        {"analysis.fit", &s.fit, Effect::none, "Fit",
         "The first and last time of the power-law fit, such as [200, 2000]. Without them, it takes the last "
         "decade.",
         positive},
        {"analysis.bulk_energy", &s.bulk_energy, Effect::none, "Bulk energy",
         "The energy per volume without interfaces, for the length V/ΔF. For one field it comes from f."},
        {"analysis.threshold", &s.droplet_threshold, Effect::none, "Threshold",
         "The value at the edge of a droplet. Without one, it lies midway between the two phases."},
        {.path = "analysis.phase",
         .slot = &s.droplet_phase,
         .effect = Effect::none,
         .label = "Droplets of",
         .help = "The phase whose pieces count as droplets.",
         .choices = {"minority", "high", "low"}},
        {"view.timeline_memory", &s.timeline_memory, Effect::none, "Timeline MiB",
         "The MiB of memory for the states of the timeline. Undo may take as much again. The default is 512, "
         "and more for a large grid.",
         not_negative},
        {.path = "view.colormap",
         .slot = &s.colormap,
         .effect = Effect::none,
         .label = "Colours",
         .help = "The colour map of each view that has none of its own.",
         .choices = colormap_names()},
        {"view.looks", &s.looks, Effect::none, "Looks",
         R"(A colour map and a range for some fields or quantities, such as [{ show = "U", colormap = "magma", range = [-1, 0] }].)"},
        {.path = "view.mirror",
         .slot = &s.mirror,
         .effect = Effect::none,
         .label = "Mirror",
         .help = "The walls in which pictures are mirrored, so that a part of a shape shows the whole.",
         .choices = {Wall::names.begin(), Wall::names.begin() + Wall::mask}},
        {"view.speed", &s.speed, Effect::none, "Speed limit",
         "The most simulated time that the window covers per second.", positive},
        {.path = "view.show",
         .slot = &s.show,
         .effect = Effect::none,
         .label = "Show",
         .help = "What the view shows: a field, its chemical potential, all fields at once in their own "
                 "colours, a definition, a measure, or one of output.fields. A vector is shown by its "
                 "components, such as flux.x.",
         .choices = {"field", "potential", "composite"},
         .takes_more = true},
        {"view.field", &s.shown_field, Effect::none, "Field",
         "The field that the views and charts follow. Without one, it is the first."},
        {.path = "view.beside",
         .slot = &s.beside,
         .effect = Effect::none,
         .label = "Beside",
         .help =
             "Up to three more fields or quantities, to show side by side, such as [\"d\", \"potential\"].",
         .formula = true},
        {"view.contours",
         &s.contours,
         Effect::none,
         "Contours",
         "The number of contour lines, which cut the colour bar into equal parts.",
         {.least = 0, .most = 50}},
        formula_key("view.vectors", s.vectors, Effect::none, "Vectors",
                    "A vector to draw over the field, such as v or grad(c)."),
        {.path = "view.vector_style",
         .slot = &s.vector_style,
         .effect = Effect::none,
         .label = "Drawn as",
         .help = "How the vector is drawn.",
         .choices = {"arrows", "streamlines"}},
        {"view.level", &s.level, Effect::none, "Level",
         "The value at which matter starts in a 3D view. Without one, it is the middle of the colour bar."},
        {.path = "view.style",
         .slot = &s.style,
         .effect = Effect::none,
         .label = "Style",
         .help = "How a 3D grid is drawn.",
         .choices = {"slice", "volume", "isosurface", "planes"}},
    };
}

}  // namespace

std::vector<Key> keys_of(Scenario& scenario, std::optional<std::string_view> only) {
    std::vector<Key> keys;
    for (const auto& section : {grid_keys(scenario), model_keys(scenario, only), run_keys(scenario),
                                view_keys(scenario), publishing_keys(scenario)}) {
        keys.insert(keys.end(), section.begin(), section.end());
    }
    return keys;
}

}  // namespace spinodal
