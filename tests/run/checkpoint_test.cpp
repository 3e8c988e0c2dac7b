#include "engine/io/results/checkpoint.hpp"

#include <gmock/gmock.h>

#include <QTemporaryDir>

#include "engine/run/live/timeline.hpp"
#include "engine/run/simulation/row_schedule.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

void take_steps(Simulation& simulation, int steps) {
    const std::int64_t last = simulation.sample().step + steps;
    while (simulation.sample().step < last) simulation.advance(last - simulation.sample().step);
}

Checkpoint through_a_file(Simulation& simulation) {
    const QTemporaryDir folder;
    const std::string path = folder.filePath("é.h5").toStdString();
    RowSchedule schedule;
    const std::vector rows{*schedule.record(simulation, "=a change")};
    write_checkpoint(path, *schedule.keep(simulation, true), rows);
    Checkpoint read = read_checkpoint(path);
    EXPECT_EQ(read.snapshot->scenario, simulation.scenario());
    EXPECT_EQ(read.rows.at(0).sample, rows[0].sample);
    EXPECT_EQ(read.rows.at(0).change, rows[0].change);
    return read;
}

TEST(Restart, TwoHundredStepsEqualAHundredSavedAndAHundredMore) {
    for (const Overrides& overrides :
         std::vector<Overrides>{{},
                                {"time.step="},
                                {"time.step=", "fft.precision=single"},
                                {"time.step=", "time.scheme=dirk2"},
                                {"time.step=", "time.scheme=backward-euler"},
                                {"time.scheme=bdf3"},
                                {"time.step=", "time.scheme=semi-implicit", "output.probes=[[1, 2]]"},
                                {"model.free_energy=c^2 / 2", "fields.c.kT=0.01"},
                                {"time.step=", "parameters.quench=1 + t / 50"}}) {
        Simulation whole = simulate(overrides);
        take_steps(whole, 200);
        Simulation half = simulate(overrides);
        take_steps(half, 100);
        const Checkpoint checkpoint = through_a_file(half);
        Simulation loaded(test_context(), *checkpoint.snapshot);
        EXPECT_EQ(loaded.full_sample(), half.full_sample());
        take_steps(loaded, 100);
        EXPECT_EQ(loaded.full_sample(), whole.full_sample()) << testing::PrintToString(overrides);
        EXPECT_EQ(largest_difference(loaded.fields().read(), whole.fields().read()), 0);

        // The timeline goes back within one simulation.
        const Snapshot snapshot = half.keep(false);
        take_steps(half, 37);
        half.restore(snapshot);
        take_steps(half, 100);
        EXPECT_EQ(half.full_sample(), whole.full_sample()) << testing::PrintToString(overrides);
    }
}

TEST(Restart, AnotherBackendTakesOverTheHistory) {
    Simulation whole = simulate({"time.step="});
    take_steps(whole, 50);
    Snapshot snapshot = whole.keep(true);
    snapshot.scenario.backend = "vkfft";
    Simulation other(test_context(), snapshot);
    for (Simulation* simulation : {&whole, &other}) take_steps(*simulation, 10);
    EXPECT_NEAR(other.sample().time, whole.sample().time, 1e-8);
    EXPECT_LT(largest_difference(other.fields().read(), whole.fields().read()), 1e-8);
}

TEST(Lengths, OfFlatInterfacesAreTheirSpacingOverTheirTension) {
    const Overrides band{"grid.length=[40,40]", "fields.c.initial=tanh((9 - abs(x - 20)) / sqrt(2))"};
    Simulation stripe = simulate(band);
    const double tension = 2 * std::sqrt(2) / 3;
    EXPECT_NEAR(stripe.full_sample().energy_length.value(), 20 / tension, 1e-4);
    stripe.retune(double_well(band + Overrides{"analysis.bulk_energy=-0.01"}));
    EXPECT_NEAR(stripe.full_sample().energy_length.value(), 1 / (tension / 20 + 0.01), 1e-4);
    EXPECT_FALSE(simulate({"fields.c.initial=1.5"}).full_sample().energy_length);
}

TEST(Brush, PaintsRoundPeriodicEdgesAndCanKeepTheMean) {
    Simulation simulation = simulate({"fields.c.initial=-1", "time.step="});
    Dab dab{.from = {60, 0, 0}, .to = {70, 0, 0}, .radius = 4, .value = 1};
    simulation.paint({&dab, 1});
    const std::vector<double> field = simulation.fields().read();
    for (const std::size_t cell : {60, 6, 63 * 64 + 2}) EXPECT_NEAR(field[cell], 1, 1e-14);
    EXPECT_NEAR(field[10], 0, 1e-14);
    EXPECT_NEAR(field[5 * 64], -1, 1e-14);
    const double mean = simulation.sample().fields[0].mean;
    EXPECT_NEAR(mean, -1 + 2 * (80 + 16 * std::numbers::pi) / 4096, 1e-3);

    dab = {.from = {30, 30, 0}, .to = {30, 30, 0}, .radius = 9, .value = 1, .keeps_mean = true};
    simulation.paint({&dab, 1});
    EXPECT_NEAR(simulation.sample().fields[0].mean, mean, 1e-14);
    EXPECT_GT(simulation.fields().read(30 * 64 + 30, 1)[0], 0.8);
    expect_gradient_flow(simulation, 10);
}

TEST(Timeline, KeepsToItsBudgetAndIsDensestNearThePresent) {
    Timeline timeline;
    timeline.set_budget(20 * 800);
    for (int row = 0; row < 1000; ++row) {
        const auto snapshot = std::make_shared<Snapshot>();
        snapshot->row = row;
        snapshot->saved.arrays["state"] = std::vector<double>(100);
        timeline.add(snapshot);
        if (row == 501) timeline.mark_for_undo(row);
    }
    const Timeline::Snapshots snapshots = timeline.snapshots();
    ASSERT_EQ(snapshots.size(), 20);
    EXPECT_EQ(snapshots.front()->row, 0);
    EXPECT_GE(snapshots[17]->row, 996);
    EXPECT_EQ(timeline.undo(999)->row, 501);
    timeline.cut(502);
    EXPECT_EQ(timeline.snapshots().back()->row, 501);
    EXPECT_EQ(timeline.undo(999), nullptr);
}

}  // namespace

}  // namespace spinodal
