// A change of units changes only the labels.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "engine/analysis/landscape.hpp"
#include "engine/analysis/morphology.hpp"
#include "engine/model/reading/reader.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

/// What the old units of length, time, energy density and the field are in the new ones.
struct Scales {
    double length = 1;
    double time = 1;
    double energy = 1;
    double field = 1;
};

Scenario in_units(const Scales& unit, const Overrides& more) {
    return read_scenario(
        fmt::format(R"toml([grid]
size = [64, 64]
length = [{0}, {0}]
[parameters]
L = {1}
T = {2}
E = {3}
U = {4}
[model]
free_energy = "E * ((c / U)^2 - 1)^2 / 4"
[fields.c]
kappa = "E * L^2 / U^2"
mobility = "U^2 * L^2 / (E * T)"
initial = "U * (0.3 + 0.3 * cos(pi * x / L / 8) * cos(pi * y / L / 8) + 0.1 * sin(pi * x / L / 32))"
[time]
end = {5}
)toml",
                    64 * unit.length, unit.length, unit.time, unit.energy, unit.field, 20 * unit.time),
        "units.toml", more);
}

/// All that a run reports, in the old units.
std::vector<double> figures(const Scales& unit, const std::string& scheme) {
    Simulation simulation(test_context(), in_units(unit, {"time.scheme=" + scheme}));
    while (!simulation.at_end()) simulation.advance(1000);
    EXPECT_EQ(simulation.warning(), "");
    const Sample& sample = simulation.full_sample();
    const FieldFigures& field = sample.fields[0];
    const Grid& grid = simulation.pipeline().grid();
    const Landscape landscape = survey_landscape(simulation.model(), grid, field);
    const Droplets droplets = find_droplets({simulation.pipeline(), simulation.fields(), 0}, {}, "minority");
    return {static_cast<double>(sample.step),
            sample.energy / unit.energy / unit.length / unit.length,
            field.min / unit.field,
            field.length.value() / unit.length,
            field.correlation_length.value() / unit.length,
            sample.energy_length.value() * unit.energy,
            landscape.phases.value().high / unit.field,
            landscape.window.width() / unit.field,
            static_cast<double>(droplets.radii.size()),
            droplets.mean_radius() / unit.length};
}

TEST(Units, ScalingAnyByTwentyDecadesChangesNoResult) {
    for (const char* scheme : {"semi-implicit", "dirk2", "bdf3"}) {
        const std::vector<double> plain = figures({}, scheme);
        for (double Scales::*which : {&Scales::length, &Scales::time, &Scales::energy, &Scales::field}) {
            for (const double factor : {1e-20, 1e20}) {
                Scales unit;
                unit.*which = factor;
                const std::vector<double> scaled = figures(unit, scheme);
                for (std::size_t i = 0; i < plain.size(); ++i)
                    EXPECT_NEAR(scaled[i] / plain[i], 1, 1e-6)
                        << fmt::format("{}, figure {}, in {} {} {} {}", scheme, i, unit.length, unit.time,
                                       unit.energy, unit.field);
            }
        }
    }
}

TEST(Units, SinglePrecisionSaysWhenTheyAreBeyondIt) {
    const auto refusal = [](const Scales& unit) {
        return complaint([&] { Simulation(test_context(), in_units(unit, {"fft.precision=single"})); });
    };
    // f″·c² is 3.4 at c = −1.116, the well of f − μc at the mean.
    EXPECT_THAT(refusal({.energy = 1e-20}), testing::HasSubstr("the energy density is about 3e-20"));
    EXPECT_EQ(refusal({.length = 1e-9, .time = 1e3, .energy = 1e8}), "");
    EXPECT_EQ(complaint([] {
                  simulate({"fft.precision=single", "parameters.quench=-1", "fields.c.initial=0"});
              }),
              "");
}

}  // namespace
}  // namespace spinodal
