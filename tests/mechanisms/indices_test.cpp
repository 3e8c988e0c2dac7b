#include <fmt/ranges.h>
#include <QTemporaryDir>
#include <fstream>
#include <numeric>
#include "engine/io/results/checkpoint.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/run/study/scripted_run.hpp"
#include "tests/surroundings/probing.hpp"

namespace spinodal {
namespace {

const Overrides indexed_line{"grid.size=[64]", "grid.length=[16]", "grid.boundary=no-flux"};

TEST(Indices, SumsRunOverTheFamilyOrTheTableThatTheyIndex) {
    Simulation simulation =
        start(indexed_line +
              Overrides{"tables.chi=[[1, 2], [3, 4]]", "tables.a=[1, 0, 2]", "fields.c.initial=i",
                        "fields.c.count=2", "fields.c.rate=0", "definitions.w=10 * c + i",
                        "definitions.pair=chi[j, k] * c[j]", "definitions.h(u)=u^2 * (3 - 2 * u)",
                        "definitions.slope(u)=diff(h(u), u)", "measures.pairs=sum(j, k, pair * c[k]^2)",
                        "measures.series=sum(n, a[n] * 3^n)",
                        "measures.members=w[2] + sum(j, w[j]) + sum(chi[i, 1] * c)",
                        "measures.slopes=slope(2 * c[2]) + diff(c1^3 * c2, c1)",
                        "measures.placed=a[1 + step(x - 4) + step(x - 8)]", "measures.leader=c.label"});
    EXPECT_NEAR(measure(simulation, "pairs"), 1 + 2 * 4 + 3 * 2 + 4 * 2 * 4, 1e-12);
    EXPECT_NEAR(measure(simulation, "series"), 3 + 2 * 27, 1e-12);
    EXPECT_NEAR(measure(simulation, "members"), 22 + 33 + 7, 1e-12);
    EXPECT_NEAR(measure(simulation, "slopes"), 6 * 4 * (1 - 4) + 6, 1e-12);
    EXPECT_NEAR(measure(simulation, "placed"), 0.25 + 2 * 0.5, 1e-12);
    EXPECT_NEAR(measure(simulation, "leader"), 2, 1e-12);

    const Scenario edited = overridden(simulation.scenario(), {"tables.a=[0, 1, 0]"});
    ASSERT_FALSE(needs_rebuild(simulation.scenario(), edited));
    simulation.retune(edited);
    EXPECT_NEAR(measure(simulation, "series"), 9, 1e-12);
    EXPECT_EQ(read_scenario(write_scenario(edited), "written"), edited);
}

TEST(Indices, AMobilityBetweenMembersComesFromATable) {
    Simulation simulation =
        start(indexed_line + Overrides{"tables.M=[[2, -1], [-1, 2]]", "model.free_energy=sum(c^2) / 2",
                                       "fields.c.initial=i - 1", "fields.c.count=2", "fields.c.order=0",
                                       R"(fields.c.mobility={ c = "M[i, j]" })"});
    run_to(simulation, 1);
    EXPECT_NEAR(simulation.sample().fields[0].mean, (std::exp(-1) - std::exp(-3)) / 2, 2e-4);
}

TEST(Indices, FaultsNameTheirCause) {
    const auto fault = [](const std::string& formula) {
        return complaint([&] {
            typed(indexed_line + Overrides{"tables.a=[1, 2]", "fields.c.initial=a[1]", "fields.c.count=3",
                                           "fields.c.rate=" + formula});
        });
    };
    EXPECT_THAT(fault("sum(j, a[j] * c[j])"), HasSubstr("a has no entry 3"));
    EXPECT_THAT(fault("a[1, 1]"), HasSubstr("takes one index"));
    EXPECT_THAT(fault("a"), HasSubstr("is a table"));
    EXPECT_THAT(fault("c[j]"), HasSubstr("unknown name 'j'"));
    EXPECT_THAT(fault("diff(c, 2)"), HasSubstr("a field, a parameter"));
}

/// Turned by 45°, a cubic lattice has the stiffness (C₁₁ + C₁₂)/2 + C₄₄ along x. Layers of the two lie in
/// series.
TEST(Indices, AStiffnessFromATableIsTurnedByAFormula) {
    Simulation simulation = start(
        {"grid.size=[64]", "fields.c.initial=0", "fields.c.rate=0",
         "tables.C=[[3,1,1,0,0,0],[1,3,1,0,0,0],[1,1,3,0,0,0],[0,0,0,2,0,0],[0,0,0,0,2,0],[0,0,0,0,0,2]]",
         "elasticity.stiffness=C", "elasticity.angles=pi / 4 * (x < 32)", "elasticity.strain=[0.01, 0, 0]",
         "measures.load=stress.xx", "grid.derivatives=spectral"});
    EXPECT_NEAR(measure(simulation, "load"), 0.01 * 2 / (1.0 / 3 + 1.0 / 4), 1e-7);
}

const Overrides few_grains{
    "grid.size=[64, 64]",
    "model.free_energy=1/4 - sum(g^2) / 2 + sum(g^4) / 4 + 0.75 * (sum(g^2)^2 - sum(g^4))",
    "fields.g.initial=voronoi(8)",
    "fields.g.order=0",
    "fields.g.kappa=2",
    "grid.derivatives=4"};

TEST(SparseFamilies, AgreeWithDenseOnesAndResumeExactly) {
    for (const Overrides& keys : std::vector<Overrides>{
             {}, {"grid.boundary=no-flux", "fields.g.kappa=2 + sin(x / 9)", "grid.derivatives=2"}}) {
        Simulation dense =
            start(few_grains + keys + Overrides{"fields.g.count=8", R"(output.fields=["g.label"])"});
        Simulation sparse = start(few_grains + keys + Overrides{"fields.g.count=100000"});
        run_to(sparse, 20);
        const QTemporaryDir folder;
        const std::string path = folder.filePath("checkpoint.h5").toStdString();
        write_checkpoint(path, sparse.keep(true), {*RowSchedule().record(sparse)});
        Simulation resumed(test_context(), *read_checkpoint(path).snapshot);

        for (Simulation* each : {&dense, &sparse, &resumed}) run_to(*each, 50);
        EXPECT_NEAR(sparse.sample().energy / dense.sample().energy, 1, 5e-4);
        EXPECT_EQ(measure(sparse, "grains_g"), measure(dense, "grains_g"));
        const std::vector<double> labels = values_of(sparse, "g.label");
        EXPECT_LE(std::inner_product(labels.begin(), labels.end(), values_of(dense, "g.label").begin(), 0,
                                     std::plus<>(), std::not_equal_to<>()),
                  3);
        EXPECT_EQ(resumed.fields().read(), sparse.fields().read());
    }
}

TEST(SparseFamilies, ARunMakesTheSlotsThatItNeeds) {
    const Overrides crowded =
        few_grains + Overrides{"fields.g.initial=voronoi(24)", "fields.g.kappa=8", "fields.u.rate=lap(u)",
                               "fields.u.initial=1 + sin(pi * x / 32)"};
    Simulation dense = start(crowded + Overrides{"fields.g.count=24"});
    run_to(dense, 10);
    ScriptedRun sparse(test_context(), typed(crowded + Overrides{"fields.g.count=1000", "fields.g.slots=2"}));
    for (sparse.aim(10); sparse.advance() < 1;) continue;

    const Simulation& grown = sparse.simulation();
    EXPECT_GT(grown.scenario().sparse_family()->stored(), 4);
    EXPECT_EQ(grown.warning(), "");
    EXPECT_NEAR(grown.sample().energy / dense.sample().energy, 1, 5e-3);
    for (const Row& row : sparse.rows()) {
        ASSERT_EQ(row.sample.fields.size(), grown.scenario().field_count());
        EXPECT_NEAR(row.sample.fields.back().mean, 1, 1e-9);
    }
}

TEST(SparseFamilies, EachMemberTakesItsOwnEntryOfATable) {
    std::vector<int> numbers(200);
    std::iota(numbers.begin(), numbers.end(), 1);
    Simulation simulation = start(
        few_grains + Overrides{"fields.g.count=200", "fields.g.initial=voronoi(200)", "fields.g.slots=6",
                               fmt::format("tables.own=[{}]", fmt::join(numbers, ", ")),
                               "measures.off=abs(sum(own[i] * g) - g.label)", "measures.last=g[200]"});
    EXPECT_EQ(measure(simulation, "off"), 0);
    EXPECT_NEAR(measure(simulation, "last") * 64 * 64,
                std::ranges::count(values_of(simulation, "g.label"), 200), 1e-9);
}

TEST(SparseFamilies, OneThatIsNotZeroAlmostEverywhereIsRefused) {
    EXPECT_THAT(complaint([] {
                    typed(few_grains + Overrides{"fields.g.count=200", "fields.g.source=1"});
                }),
                HasSubstr("must leave them at 0"));
    EXPECT_THAT(complaint([] {
                    start(few_grains + Overrides{"fields.g.count=100000", "fields.g.initial=noise()"});
                }),
                HasSubstr("one voronoi()"));
}

TEST(LabelMaps, EachLabelStartsAsAGrainOfItsOwn) {
    const QTemporaryDir folder;
    const std::string path = folder.filePath("labels.txt").toStdString();
    // From 1, from 0, and numbers that are far apart.
    for (const auto& [first, stride, count] :
         {std::tuple(1, 1, 8), {0, 1, 8}, {1000, 7, 8}, {1, 1, 100000}}) {
        std::ofstream file(path);
        for (int cell = 0; cell < 32 * 32; ++cell)
            file << first + stride * (cell % 32 / 8 + cell / 512 * 4) << (cell % 32 == 31 ? '\n' : ' ');
        file.close();
        Simulation simulation = start(few_grains + Overrides{fmt::format("fields.g.count={}", count),
                                                             "fields.g.initial={ file = '" + path + "' }",
                                                             R"(output.fields=["g.label"])"});
        EXPECT_EQ(measure(simulation, "grains_g"), 8);
        EXPECT_EQ(
            largest_error(simulation, "g.label",
                          [](double x, double y) { return 1 + std::floor(x / 16) + 4 * std::floor(y / 32); }),
            0);
    }
}

}  // namespace
}  // namespace spinodal
