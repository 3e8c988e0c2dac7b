// An expression has one value, wherever it stands, and that is the value of calculus.

#include "engine/compiler/lowering/discretisation.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/model/reading/reader.hpp"
#include "tests/surroundings/probing.hpp"

namespace spinodal {
namespace {

const Overrides rod{"grid.size=[64]", "grid.length=[2]", "grid.boundary=no-flux"};
const Overrides sheet{"grid.size=[20,20]", "grid.length=[2,1]", "grid.boundary=no-flux"};
const Overrides clamped{"fields.u.walls.x_low.value=0", "fields.u.walls.x_high.value=0"};

TEST(Meaning, AStringFeelsTheValuesAtItsEnds) {
    Simulation string = start(rod + Overrides{"fields.u.initial=sin(pi * x)", "fields.u.rate=w"} + clamped +
                              Overrides{"fields.w.initial=0", "fields.w.rate=4 * lap(u)"});
    run_to(string, 0.4);
    EXPECT_LT(
        largest_error(string, "u", [](double x, double) { return std::sin(pi * x) * std::cos(0.8 * pi); }),
        2e-3);
}

/// Ions in the field of two electrodes, whose flux is typed in some way.
Overrides ions(const std::string& rate) {
    return rod + Overrides{"definitions.change=" + rate,     "fields.c.initial=1",
                           "fields.c.rate=change",           "fields.phi.solve=lap(phi) = 0",
                           "fields.phi.walls.x_low.value=0", "fields.phi.walls.x_high.value=1.5",
                           "fields.copy.initial=1",          "fields.copy.rate=change"};
}

TEST(Meaning, IonsStayBetweenElectrodesAndTheirFluxIsTheSameInEveryFormula) {
    for (const char* rate : {"div(grad(c) + c * grad(phi))", "lap(c) + div(c * grad(phi))"}) {
        Simulation simulation = start(ions(rate) + Overrides{"measures.gain=change"});
        run_to(simulation, 8);
        EXPECT_NEAR(simulation.sample().fields[0].mean, 1, 1e-12) << rate;
        EXPECT_NEAR(measure(simulation, "gain"), 0, 1e-10) << rate;
        const auto boltzmann = [](double x, double) {
            return 1.5 * std::exp(-0.75 * x) / (1 - std::exp(-1.5));
        };
        EXPECT_LT(largest_error(simulation, "c", boltzmann), 1e-3) << rate;
        EXPECT_LT(largest_error(simulation, "copy", boltzmann), 1e-3) << rate;
    }
}

TEST(Meaning, ATermThatMayBeASourceOrAFluxIsRefusedUntilTheWallSettlesIt) {
    const auto refusal = [](const std::string& rate, const Overrides& walls = {}) {
        return complaint([&] {
            typed(rod +
                  Overrides{"fields.u.initial=0", "fields.u.rate=w", "fields.u.walls.x_high.value=t",
                            "fields.w.initial=0", "fields.w.rate=" + rate} +
                  walls);
        });
    };
    for (const char* rate : {"lap(u) + lap(w) / 5", "div(grad(u) + grad(w) / 5)", "lap(u + w / 5)"}) {
        EXPECT_THAT(refusal(rate), HasSubstr("fields.w.walls.x_high: is needed")) << rate;
        EXPECT_EQ(refusal(rate, {"fields.w.walls.x_high.flux=0"}), "");
        EXPECT_EQ(refusal(rate, {"fields.w.walls.x_high.value=1"}), "");
    }
    EXPECT_EQ(refusal("lap(u) - w"), "");
    EXPECT_EQ(refusal("lap(w) + div(w * grad(u))"), "");
}

TEST(Meaning, TheRateOfAnotherFieldIsASource) {
    Simulation simulation =
        start(rod + Overrides{"fields.u.initial=sin(pi * x / 2)", "fields.u.rate=lap(u)"} + clamped +
              Overrides{"fields.w.initial=sin(pi * x / 2)", "fields.w.rate=lap(w) + rate(u)"});
    run_to(simulation, 0.3);
    EXPECT_NEAR(simulation.sample().fields[1].mean, 2 / pi * std::exp(-0.3 * pi * pi / 4), 2e-4);
}

/// Expects each formula of the start to be near its right value, at every point.
void expect_identities(const Overrides& keys, const std::vector<std::pair<std::string, std::string>>& pairs,
                       double within) {
    Overrides all = keys + Overrides{"fields.u.rate=0", "time.step=1"};
    for (int i = 0; const auto& [formula, right] : pairs)
        all.push_back(fmt::format("measures.error{}=abs({} - ({}))", i++, formula, right));
    Simulation simulation = start(all);
    for (int i = 0; const auto& [formula, right] : pairs)
        EXPECT_LT(measure(simulation, fmt::format("error{}", i++)), within) << formula;
}

TEST(Meaning, EvenAndOddPartsAndThePlaceObeyCalculusBetweenWalls) {
    expect_identities(
        rod + Overrides{"definitions.C=cos(pi * x)", "definitions.S=sin(pi * x)", "fields.u.initial=C"},
        {{"dx(3 * u - dx(u))", "-3 * pi * S + pi^2 * C"},
         {"dx(exp(u + dx(u)))", "exp(C - pi * S) * (-pi * S - pi^2 * C)"},
         {"lap(u + dx(u))", "-pi^2 * (C - pi * S)"},
         {"filter(u + dx(u), k^2)", "pi^2 * (C - pi * S)"},
         {"dx(x * u)", "C - pi * x * S"},
         {"lap(x^2 * u)", "2 * C - 4 * pi * x * S - pi^2 * x^2 * C"},
         {"lap(x^3)", "6 * x"},
         {"div(grad(x^3))", "6 * x"}},
        1e-9);
}

TEST(Meaning, ThePlaceNeedNotBePeriodic) {
    expect_identities({"grid.size=[64]", "grid.length=[2]", "definitions.C=cos(pi * x)",
                       "definitions.S=sin(pi * x)", "fields.u.initial=C"},
                      {{"lap(exp(x))", "exp(x)"},
                       {"div(vector(x^2))", "2 * x"},
                       {"dx(x * u)", "C - pi * x * S"},
                       {"dx(dx(x * u))", "-2 * pi * S - pi^2 * x * C"},
                       {"div(grad(u + x^2))", "2 - pi^2 * C"},
                       {"lap(u + x^2)", "2 - pi^2 * C"}},
                      1e-9);
}

TEST(Meaning, ACurlHasNoDivergence) {
    const Overrides still =
        sheet + Overrides{"fields.u.initial=cos(pi * x) * cos(pi * y) + x * y^2", "fields.u.rate=0"};
    for (const Overrides& domain : {Overrides{},
                                    clamped,
                                    {"grid.mask=1.7 - x - y / 2"},
                                    {"grid.size=[6,6,6]", "grid.length=[1,2,3]"}}) {
        for (const std::string potential : {"u", "3 * u^2 + x * u", "dx(u) * u"}) {
            const std::string curl = domain.size() == 2 && domain != clamped
                                         ? "curl(vector(u, " + potential + ", u^3))"
                                         : "curl(" + potential + ")";
            EquationSystem system =
                equations_of(typed(still + domain + Overrides{"measures.source=div(0.3 * " + curl + ")"}));
            EXPECT_TRUE(system.graph[system.measures[0].node].equals(0))
                << curl << testing::PrintToString(domain);
        }
    }
    expect_identities(still, {{"div(grad(u) - 3 * curl(u))", "lap(u)"}, {"div(curl(x * exp(y)))", "0"}},
                      1e-9);
}

TEST(Meaning, AFluxThatHoldsThePlaceStillStaysInTheBox) {
    for (const char* boundary : {"grid.boundary=periodic", "grid.boundary=no-flux"}) {
        Simulation simulation = start(rod + Overrides{boundary, "fields.u.initial=1",
                                                      "fields.u.rate=lap((1 + x) * u) + div(vector(x * u))"});
        run_to(simulation, 0.1);
        EXPECT_NEAR(simulation.sample().fields[0].mean, 1, 1e-13) << boundary;
    }
}

TEST(WallFluxes, OneThatDependsOnTheFieldIsExactForAStraightLine) {
    // Each flux takes ½ from the right end, where u = 1.
    const Overrides slab =
        rod + Overrides{"fields.u.initial=2", "fields.u.rate=lap(u)", "fields.u.walls.x_low.value=2"};
    const auto line = [](double x, double) { return 2 - x / 2; };
    for (const char* mask : {"grid.mask=", "grid.mask=1"}) {
        Simulation cooled = start(slab + Overrides{mask, "fields.u.walls.x_high.flux=-2 * (u - 0.75)"});
        run_to(cooled, 40);
        EXPECT_LT(largest_error(cooled, "u", line), 1e-5) << mask;
    }
    // The true edge of this mask lies between a point and a face.
    Simulation radiating =
        start(slab + Overrides{"grid.length=[2.1]", "grid.mask=2 - x", "fields.u.walls.mask.flux=-u^4 / 2"});
    run_to(radiating, 40);
    EXPECT_LT(largest_error(radiating, "u", line), 5e-4);
}

TEST(WallFluxes, ACylinderGainsWhatCrossesItsSurfaceInAnyUnits) {
    for (const double radius : {2.0, 2e-7}) {
        for (const char* mask : {"grid.mask=", "grid.mask=1"}) {
            Simulation simulation = start(rod + Overrides{mask, fmt::format("grid.length=[{}]", radius),
                                                          fmt::format("parameters.R={}", radius),
                                                          "fields.c.initial=1 + cos(pi * x / R)",
                                                          "fields.c.rate=div(x * R^2 * grad(c)) / x",
                                                          "fields.c.walls.x_high.flux=0.3 * R",
                                                          "measures.gain=2 * x / R * rate(c)"});
            EXPECT_NEAR(measure(simulation, "gain"), 0.6, 1e-10) << radius << mask;
        }
    }
}

TEST(WallFluxes, ADriftKeepsTheSecondOrder) {
    // u = x²/2 + 2t, in a hollow cylinder. An error of first order would be near Δx/4, or 0.008.
    for (const char* mask : {"grid.mask=", "grid.mask=1"}) {
        Simulation simulation =
            start(rod + Overrides{mask, "grid.origin=[0.5]", "fields.u.initial=x^2 / 2",
                                  "fields.u.rate=lap(u) + dx(u) / x", "fields.u.walls.x_low.flux=-0.5",
                                  "fields.u.walls.x_high.flux=2.5"});
        run_to(simulation, 0.5);
        EXPECT_LT(largest_error(simulation, "u", [](double x, double) { return x * x / 2 + 1; }), 1e-3)
            << mask;
    }
}

const Overrides strip = rod + Overrides{"grid.mask=1"};

TEST(Layers, AFilmInAMaskPassesTheCurrentOfResistancesInSeries) {
    // The film is two cells of 64, and it does not matter how the current is typed.
    for (const char* current : {"-film * grad(u)", "-2 * (grad(u) * film) / 2", "-grad(u) / (1 / film)"}) {
        Simulation simulation =
            start(strip + Overrides{"definitions.film=if(abs(x - 0.5) < 0.03, 1e-5, 3)",
                                    std::string("definitions.J=") + current, "fields.u.solve=div(J) = 0",
                                    "fields.u.walls.x_low.value=2", "fields.u.walls.x_high.value=0",
                                    "measures.current=J.x", "time.step=1"});
        EXPECT_NEAR(measure(simulation, "current") * (62 / 3.0 + 2e5) / 32 / 2, 1, 1e-6) << current;
    }
}

TEST(Layers, TheTermsOfAnEquationMakeOneCoefficient) {
    for (const char* terms : {"div(2 * left * grad(u)) + div((1 - left) * grad(u)) / 4",
                              "2 * lap(u) - 1.75 * div((1 - left) * grad(u))"}) {
        Simulation simulation =
            start(strip +
                  Overrides{"definitions.left=step(1 - x)", fmt::format("fields.u.solve={} = 0", terms),
                            "fields.u.walls.x_low.value=0", "fields.u.walls.x_high.value=9", "time.step=1"});
        EXPECT_LT(largest_error(simulation, "u", [](double x, double) { return std::max(x, 8 * x - 7); }),
                  1e-6)
            << terms;
    }
}

TEST(Layers, AMobilityThatVanishesDoesNotPinItsField) {
    // Barenblatt's solution of ∂u/∂t = ∇·(u∇u) has its front at x = √(6/10) t^(1/3), here from t = 1.
    Simulation simulation = start(strip + Overrides{"fields.u.initial=max(0, 0.1 - x^2 / 6)",
                                                    "fields.u.rate=div(u * if(x < 1.9, 1, 1e-6) * grad(u))"});
    run_to(simulation, 7);
    EXPECT_LT(
        largest_error(simulation, "u", [](double x, double) { return std::max(0.0, 0.05 - x * x / 48); }),
        5e-4);
}

TEST(Layers, AGradientFlowDoesNotCrossAFilmWithoutMobility) {
    Simulation simulation =
        start(strip + Overrides{"model.free_energy=c^2 / 2", "fields.c.initial=step(1 - x)",
                                "fields.c.kappa=0", "fields.c.mobility=(1 + c) * step(abs(x - 1.015) - 0.01)",
                                "measures.beyond=c * step(x - 1)"});
    run_to(simulation, 1);
    EXPECT_EQ(measure(simulation, "beyond"), 0);
}

TEST(Layers, NoiseCanAskForTheMobilityThatTheFluxHasOnTheFaces) {
    for (const std::string mobility : {"1 - c^2", "(1 - c^2) * exp(x)", "x"}) {
        EquationSystem system =
            equations_of(typed(strip + Overrides{"model.free_energy=c^4", "fields.c.initial=0",
                                                 "fields.c.mobility=" + mobility}));
        OperatorGraph& graph = system.graph;
        const FieldEquation& field = system.fields[0];
        const Expression on_faces =
            graph.make(Operator::on_faces, graph[field.mobilities[0].along[0].node].with(Op::max, 0), 0);
        const Expression flux = on_faces * graph.make(Operator::gradient, graph[field.potential], 0);
        EXPECT_EQ(discretised(graph.make(Operator::divergence, flux, 0)).number,
                  discretised(graph[field.rate]).number)
            << mobility;
    }
}

TEST(Mobility, OneThatIsNowherePositiveIsRefusedByName) {
    const Overrides blend =
        rod + Overrides{"model.free_energy=c^2", "fields.c.initial=0", "fields.c.mobility=1 - c^2"};
    EXPECT_THAT(complaint([&] { start(blend + Overrides{"fields.c.initial=2"}); }),
                HasSubstr("fields.c.mobility: is below 0, at -3 on average"));
    EXPECT_EQ(complaint([&] { start(blend + Overrides{"fields.c.initial=1.05 * cos(pi * x)"}); }), "");
}

std::string refusal_of_solve(const Overrides& keys) {
    return complaint([&] { start(rod + Overrides{"time.step=1"} + keys); });
}

TEST(Solves, AnEquationThatIsNotMetIsRefused) {
    EXPECT_THAT(refusal_of_solve({"fields.u.solve=3 * dx(u) = x", "fields.u.walls.x_high.value=1"}),
                HasSubstr("fields.u.solve: holds only odd derivatives of u"));
    EXPECT_THAT(refusal_of_solve(Overrides{"fields.u.solve=lap(u) + pi^2 * u = sin(pi * x)"} + clamped),
                HasSubstr("fields.u.solve: has no solution"));
    // The mean of this coefficient is 0, which blinds the preconditioner.
    EXPECT_THAT(
        refusal_of_solve({"grid.mask=1", "fields.u.solve=sign(x - 1) * u + 1e-30 * lap(u) = sign(x - 1)"}),
        HasSubstr("fields.u.solve: the solve "));
}

TEST(Solves, EachPieceOfAMaskMustBalanceItsSources) {
    const Overrides pieces{
        "grid.mask=abs(x - 1.5) - 0.1", "parameters.left=1", "parameters.right=1",
        "fields.u.solve=lap(u) = if(x < 1.5, left, right) - mean(if(x < 1.5, left, right))"};
    EXPECT_EQ(refusal_of_solve(pieces), "");
    EXPECT_THAT(refusal_of_solve(pieces + Overrides{"parameters.right=2"}),
                HasSubstr("has no solution in the piece of the mask that holds x = 1.984"));
    const Overrides earthed{"fields.u.solve=lap(u) = if(x < 1.5, left, right)",
                            "fields.u.walls.x_low.value=0"};
    EXPECT_EQ(refusal_of_solve(pieces + earthed + Overrides{"parameters.right=0"}), "");
    EXPECT_THAT(refusal_of_solve(pieces + earthed),
                HasSubstr("has no solution in the piece of the mask that holds x = 1.609"));
}

TEST(Solves, TinySourcesAreSolvedFor) {
    Simulation simulation =
        start(strip + Overrides{"fields.u.solve=1e-30 * lap(u) = -2e-30", "time.step=1"} + clamped);
    EXPECT_LT(largest_error(simulation, "u", [](double x, double) { return x * (2 - x); }), 3e-4);
}

}  // namespace
}  // namespace spinodal
