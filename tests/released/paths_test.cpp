// Every path through the solver gives the results of the first release.
//
// Each folder of tests/fixtures/format-1/paths holds a scenario, its checkpoint at half time, and the fields
// and energy.csv at the end. That release wrote them with `run` and `resume` on PoCL, and they never change.

#include <gmock/gmock.h>

#include <QDir>
#include <cmath>

#include "engine/io/raster/raster.hpp"
#include "engine/io/results/checkpoint.hpp"
#include "engine/model/reading/reader.hpp"
#include "tests/support/files.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

const QDir& fixtures() {
    static const QDir folder(source_path("tests/fixtures/format-1/paths"));
    return folder;
}

std::vector<std::string> path_names() {
    std::vector<std::string> names;
    for (const QString& name : fixtures().entryList(QDir::Dirs | QDir::NoDotAndDotDot))
        names.push_back(name.toStdString());
    return names;
}

class ReleasedPath : public testing::TestWithParam<std::string> {
protected:
    QString file(const std::string& name) const {
        return fixtures().filePath(QString::fromStdString(GetParam() + '/' + name));
    }

    /// Round-off for fixed steps, which for noise is that of single precision. Adaptive steps may fall
    /// otherwise, and are held to their own tolerance.
    static double allowed(const Simulation& simulation) {
        if (simulation.is_adaptive()) return simulation.resolved().tolerance.value();
        if (simulation.pipeline().precision() == Precision::fp32) return 2e-6;
        return simulation.model().is_noisy() ? 2e-7 : 1e-12;
    }

    void expect_fields(const Simulation& simulation, std::vector<double> expected) const {
        std::vector<double> found = simulation.fields().read();
        for (std::vector<double>* values : {&found, &expected})
            std::ranges::replace_if(
                *values, [](double u) { return std::isnan(u); }, 1e9);
        const double difference = largest_difference(found, expected);
        if (!simulation.is_adaptive() || difference < allowed(simulation)) {
            EXPECT_LT(difference, allowed(simulation));
            return;
        }
        // The release's steps had an error of their own. A difference must be for the better.
        Scenario tight = simulation.scenario();
        tight.scheme = "dirk4";
        tight.tolerance = 1e-10;
        Simulation converged(test_context(), tight);
        run_to(converged, simulation.sample().time);
        const double released_error = largest_difference(expected, converged.fields().read());
        EXPECT_LT(largest_difference(found, converged.fields().read()), released_error);
        EXPECT_LT(released_error, 20 * allowed(simulation));
    }

    void expect_the_end(Simulation& simulation, double end) const {
        run_to(simulation, end);
        std::vector<double> fields;
        for (const std::string& name : simulation.scenario().field_names())
            std::ranges::copy(decode_raster(read_file(file(name + ".npy")).toStdString()).values,
                              std::back_inserter(fields));
        expect_fields(simulation, fields);
        const double energy = CsvTable(file("energy.csv")).numbers("free_energy").back();
        EXPECT_THAT(
            simulation.sample().energy,
            testing::NanSensitiveDoubleNear(energy, std::fmax(0, std::abs(energy) * allowed(simulation))));
    }
};

TEST_P(ReleasedPath, GivesTheSameFieldsFromItsScenarioAndFromItsCheckpoint) {
    Scenario scenario = load_scenario(file("scenario.toml").toStdString());
    const Checkpoint kept = read_checkpoint(file("checkpoint.h5").toStdString());
    // The upgrade steps of CHANGELOG.md: for the staircase of a mask, and for solves to round-off.
    const auto upgrade = [&](Scenario& each) {
        if (GetParam() == "solve" || GetParam() == "stokes-flow" || GetParam() == "elasticity")
            each.cg_tolerance = 1e-12;
    };
    if (scenario.mask.is_set()) scenario.mask.formula = "step(" + scenario.mask.formula + ')';
    upgrade(scenario);
    upgrade(kept.snapshot->scenario);
    if (GetParam() == "noise-mask") {
        // A mask has other random numbers now, so the energy agrees only as far as two seeds do.
        Simulation resumed(test_context(), *kept.snapshot);
        expect_fields(resumed, widened(kept.snapshot->saved.arrays.at(Snapshot::fields)));
        const double mean = resumed.sample().fields[0].mean;
        run_to(resumed, scenario.end.value());
        EXPECT_NEAR(resumed.sample().fields[0].mean, mean, 1e-14);
        EXPECT_NEAR(resumed.sample().energy / CsvTable(file("energy.csv")).numbers("free_energy").back(), 1,
                    0.02);
        return;
    }
    Simulation fresh(test_context(), scenario);
    run_to(fresh, kept.snapshot->time);
    expect_fields(fresh, widened(kept.snapshot->saved.arrays.at(Snapshot::fields)));
    expect_the_end(fresh, scenario.end.value());

    Simulation resumed(test_context(), *kept.snapshot);
    expect_the_end(resumed, scenario.end.value());
}

INSTANTIATE_TEST_SUITE_P(Format1, ReleasedPath, testing::ValuesIn(path_names()), [](const auto& info) {
    return QString::fromStdString(info.param).replace('-', '_').toStdString();
});

}  // namespace
}  // namespace spinodal
