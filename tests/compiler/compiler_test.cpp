// The generated kernels, against sums on the host and against finite differences.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "engine/analysis/quantity_map.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/run/simulation/setup.hpp"
#include "engine/run/starts/initial.hpp"
#include "engine/run/starts/outline.hpp"
#include "engine/solver/problem/right_hand_side.hpp"
#include "tests/compiler/host_calculus.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

using Array = HostCalculus::Array;

/// Periodic axes are odd, so that the Nyquist plane, where the compiler adds damping, stays out of it.
/// The last has cut cells, which the calculus of the host lacks.
const std::vector<Overrides> domains{
    {"grid.size=[25,16]", "grid.length=[30,20]", "grid.boundary=['periodic','no-flux']", "fft.backend=fused",
     "grid.derivatives=spectral"},
    {"grid.size=[21]", "grid.length=[30]", "grid.boundary=no-flux", "grid.derivatives=spectral"},
    {"grid.size=[6,7,5]", "grid.length=[8,9,7]", "grid.boundary=['no-flux','periodic','no-flux']",
     "grid.derivatives=spectral"},
    {"grid.size=[24,18]", "grid.length=[30,20]", "grid.mask=step(sin(x / 4) + cos(y / 2) + 0.7)"},
    {"grid.size=[24,18]", "grid.length=[30,20]", "grid.mask=sin(x / 4) + cos(y / 2) + 0.7"}};

const Overrides two_fields{"parameters.q=0.7", "fields.a.initial=0.8 * noise()",
                           "fields.b.initial=0.8 * noise()"};

/// Two random states of a scenario on the device.
struct Bench {
    explicit Bench(Scenario scenario)
        : pipeline(pipeline_for(test_context(), scenario)),
          space(*pipeline, equations_of(scenario).graph.is_spectral(),
                outline_of(scenario, equations_of(scenario))) {
        for (Buffer* state : {&u, &x}) {
            ++scenario.seed;
            write_initial_fields(fields, scenario, space);
            space.to_state(fields, *state);
        }
    }

    Buffer& moved(double along) {
        algebra.combine(scratch, {{1, u}, {along, x}});
        return scratch;
    }

    std::vector<double> values(const Buffer& state, std::size_t field, double outside = 0) {
        space.to_fields(state, fields);
        std::vector<double> found = fields.read(field * space.grid().cells(), space.grid().cells());
        for (std::size_t cell = 0; cell < found.size(); ++cell)
            found[cell] = space.is_inside(cell) ? found[cell] : outside;
        return found;
    }

    std::unique_ptr<Pipeline> pipeline;
    Space space;
    StateAlgebra algebra{space};
    Buffer fields = pipeline->make_field();
    Buffer u = space.make_state();
    Buffer x = space.make_state();
    Buffer scratch = space.make_state();
};

/// A formula, and its values by the host.
struct Term {
    std::string text;
    Array values;
};

class RandomTerms {
public:
    RandomTerms(Dice& dice, Bench& bench)
        : dice_(dice),
          grid_(bench.space.grid()),
          is_masked_(bench.space.is_masked()),
          host_(grid_, bench.values(bench.u, 0, NAN)) {
        std::vector<double> place;
        // The grid differentiates a formula of the place only where it jumps.
        for (std::size_t cell = 0; cell < grid_.cells(); ++cell)
            place.push_back(std::cos(std::floor(grid_.position(cell)[0] / 4.9)));
        leaves_ = {{"a", host_.extended(bench.values(bench.u, 0))},
                   {"b", host_.extended(bench.values(bench.u, 1))}};
        leaves_.push_back({"(q * b + a * cos(floor(x / 4.9)))",
                           0.7 * leaves_[1].values + leaves_[0].values * host_.extended(place)});
    }

    const HostCalculus& host() const { return host_; }

    /// A rate of a. In a mask, it also has a flux whose coefficient has layers of b.
    Term rate(int depth) {
        Term inner = (*this)(depth);
        if (!is_masked_) return inner;
        const Array& a = leaves_[0].values;
        const Array& b = leaves_[1].values;
        const auto on_face = [&](std::size_t cell, std::size_t next) {
            const auto in_series = [&](std::complex<double> own) {
                return 2.0 / (1.0 / (1.0 + own * b[cell]) + 1.0 / (1.0 + own * b[next]));
            };
            return (in_series(a[cell]) + in_series(a[next])) / 2.0;
        };
        return {"div((1 + a * b) * grad(a)) + " + inner.text,
                host_.diffusion_in_mask(on_face, a) + inner.values};
    }

    Term operator()(int depth) {
        if (depth == 0) return leaves_[dice_.below(leaves_.size())];
        const Term p = (*this)(depth - 1);
        const Term r = (*this)(dice_.below(depth));
        const int axis = dice_.below(grid_.axes);
        const auto term = [&](const char* pattern, const Array& values) {
            return Term{fmt::format(fmt::runtime(pattern), p.text, r.text, "xyz"[axis]), values};
        };
        const auto d = [&](const Array& values) { return host_.derivative(values, axis); };
        const auto seen = HostCalculus::at_points;
        switch (dice_.below(is_masked_ ? 6 : 10)) {
        case 0: return term("({0} - q * {1})", p.values - 0.7 * r.values);
        case 1: return term("(tanh({0}) * {1})", std::tanh(seen(p.values)) * seen(r.values));
        case 2:
            return term("({0} * (1 + mean({1}^2)))", p.values * (1 + host_.mean(seen(r.values) * r.values)));
        case 3: return term("(lap({0}) / 4 + {1})", host_.laplacian(p.values) / 4 + r.values);
        case 4:
        case 5:
            // The flux of a whole rate would have layers in a mask, but this is a part of its potential.
            if (is_masked_)
                return term(
                    "(b * lap(div(cos({1}) * grad({0}) / 16)))",
                    leaves_[1].values * host_.laplacian(host_.diffusion(std::cos(r.values) / 16, p.values)));
            return term("div(cos({1}) * grad({0}) / 4)",
                        host_.diffusion(std::cos(seen(r.values)) / 4, p.values));
        case 6:
            return term("sin(d{2}({0}) * d{2}({1}) / 9)",
                        std::sin(seen(d(p.values)) * seen(d(r.values)) / 9));
        case 7: return term("(filter({0}, exp(-k^2 / 4)) + {1})", host_.blurred(p.values) + r.values);
        case 8:
            return term("d{2}({1} * sin(d{2}({0}) / 3))",
                        d(seen(r.values) * std::sin(seen(d(p.values)) / 3)));
        default:
            return grid_.wall.at(axis) ? term("(d{2}(d{2}({0})) / 4)", d(d(p.values)) / 4)
                                       : term("d{2}({0})", d(p.values));
        }
    }

private:
    Dice& dice_;
    Grid grid_;
    bool is_masked_;
    HostCalculus host_;
    std::vector<Term> leaves_;
};

double largest(const std::vector<double>& values) {
    return largest_difference(values, std::vector<double>(values.size()));
}

class RandomSystems : public testing::TestWithParam<int> {};

TEST_P(RandomSystems, HaveTheRatesOfTheHostAndTheJacobianOfTheirDifferences) {
    Dice dice(GetParam());
    const Overrides keys = domains[GetParam() % (domains.size() - 1)] + two_fields;
    Bench bench(typed(keys + Overrides{"fields.a.rate=q", "fields.b.rate=0"}));
    RandomTerms random(dice, bench);
    const std::array rates{random.rate(3), random(2)};
    SCOPED_TRACE(rates[0].text + "   " + rates[1].text);
    const DeviceModel model{
        equations_of(typed(keys + Overrides{"measures.uses_q=q", "fields.a.rate=" + rates[0].text,
                                            "fields.b.rate=" + rates[1].text}))};
    RightHandSide rhs(bench.space, model, Stepping::implicit);

    Buffer ahead = bench.space.make_state();
    Buffer behind = bench.space.make_state();
    Buffer change = bench.space.make_state();
    rhs.evaluate(bench.moved(1e-6), {.step = 1}, ahead);
    rhs.evaluate(bench.moved(-1e-6), {.step = 1}, behind);
    rhs.evaluate(bench.u, {.step = 1}, change);
    for (const std::size_t field : {0, 1}) {
        const std::vector<double> expected = random.host().cells(rates.at(field).values);
        EXPECT_LT(largest_difference(bench.values(change, field), expected), 1e-11 * (1 + largest(expected)));
    }

    rhs.apply(bench.x, change);
    bench.algebra.combine(ahead, {{1, bench.x}, {-0.5e6, ahead}, {0.5e6, behind}, {-1, change}});
    const StateAlgebra::Products sizes = bench.algebra.products(ahead, change, change);
    EXPECT_LT(std::sqrt(sizes.aa / sizes.bb), 1e-8);
}

// One for each domain, and one that takes two derivatives of a flux between walls.
INSTANTIATE_TEST_SUITE_P(Few, RandomSystems, testing::Values(0, 1, 2, 3, 9));
INSTANTIATE_TEST_SUITE_P(DISABLED_Many, RandomSystems, testing::Range(4, 60));

class Potentials : public testing::TestWithParam<int> {};

TEST_P(Potentials, AreTheDerivativesOfTheEnergy) {
    const Overrides even{"grid.size=[16,18]", "grid.boundary=['no-flux','periodic']"};
    const Overrides& domain = GetParam() == 0 ? even : domains[GetParam()];
    const bool is_masked = GetParam() >= 3;
    const std::string anywhere =
        "model.free_energy=a^4 * b + q * x * a * b + dot(grad(a), grad(b)) + lap(a)^2 * b + mean(a * b)^2";
    const Overrides energy = is_masked ? Overrides{anywhere}
                                       : Overrides{anywhere +
                                                       " + a * filter(b^2, 1 / k) + sqrt(1 + dx(a)^2 + 2 * "
                                                       "dy(a)^2) * cos(b) + if(a > 0, a^2.5, 0)",
                                                   "fields.b.kappa=1 + a^2",
                                                   "fields.a.long_range=0.3",
                                                   "fields.a.misfit=0.2",
                                                   "fields.b.misfit=-0.1",
                                                   "elasticity.c11=3",
                                                   "elasticity.c12=1",
                                                   "elasticity.c44=2"};
    const Scenario scenario = typed(domain + two_fields + energy);
    Bench bench(scenario);
    const DeviceModel model{equations_of(scenario)};
    Meter meter(bench.space, model, {});
    const auto energy_at = [&](double along) {
        bench.space.to_fields(bench.moved(along), bench.fields);
        return meter.measure(bench.scratch, bench.fields).sample.energy;
    };

    QuantityMap quantities(bench.space, model);
    const Grid& grid = bench.space.grid();
    double slope = 0;
    for (const std::size_t field : {0, 1}) {
        const std::vector<double> direction = bench.values(bench.x, field);
        bench.space.to_fields(bench.u, bench.fields);
        quantities.work_out(bench.fields, model.host().fields[field].potential);
        const std::vector<double> mu = quantities.values().read(0, grid.cells());
        for (std::size_t i = 0; i < mu.size(); ++i)
            slope += std::isnan(mu[i]) ? 0
                                       : mu[i] * direction[i] * bench.space.cell_volume() *
                                             (bench.space.weights().empty() ? 1 : bench.space.weights()[i]);
    }
    EXPECT_NEAR((energy_at(1e-5) - energy_at(-1e-5)) / 2e-5, slope, 1e-7 * std::abs(slope));
}

INSTANTIATE_TEST_SUITE_P(Few, Potentials, testing::Values(0, 4));
INSTANTIATE_TEST_SUITE_P(DISABLED_Many, Potentials, testing::Values(1, 2, 3));

TEST(Operators, HaveTheirExactValuesOnAWave) {
    // So many coefficients go to the device in a buffer, and not as an argument.
    std::string series = "0";
    for (int i = 1; i <= 60; ++i) series += fmt::format(" + q / {} * cos({} * x)", i, i);
    Simulation simulation(
        test_context(),
        typed({"grid.size=[7,7]", "grid.length=[6.283185307179586,6.283185307179586]", "parameters.q=3",
               "fields.u.initial=sin(x + 2 * y)", "fields.u.rate=0", "time.step=1",
               "definitions.wave=cos(x + 2 * y)", "measures.flow=curl(u).x * wave",
               "measures.turn=curl(curl(u)) * u", "measures.absent=dz(u) + z",
               "measures.filtered=filter(u + 1, q * kx * ky / k^4) * u", "measures.placed=dx(x^2) + t",
               "measures.series=" + series}));
    std::vector<double> values;
    std::ranges::transform(simulation.full_sample().measures, std::back_inserter(values), &Measure::value);
    const double aliased =
        3.0 / 7 * (1 + 1 / 2.0 + 1 / 3.0 + 1 / 4.0 + 1 / 5.0 + 1 / 6.0 + 1 / 7.0 + 1 / 8.0);
    EXPECT_THAT(values, testing::Pointwise(testing::DoubleNear(1e-12),
                                           {1.0, 2.5, 0.0, 3.0 / 25, 12 * std::numbers::pi / 7, aliased}));
}

/// For a GPU. Every kind of step has a part in it, and the exact rate is known.
TEST(DISABLED_Many, LargeGridsGiveExactRatesOnBothBackEnds) {
    for (const char* size : {"[4096,4096]", "[2160,1250]", "[256,256,256]"}) {
        for (const Overrides& variant :
             std::vector<Overrides>{{"fft.backend=fused"},
                                    {"fft.backend=vkfft"},
                                    {"fft.backend=fused", "grid.boundary=no-flux", "fft.precision=single"},
                                    {"fft.backend=vkfft", "grid.boundary=no-flux"}}) {
            const bool is_flat = std::ranges::count(std::string(size), ',') == 1;
            Simulation simulation(
                test_context(),
                typed(variant +
                      Overrides{fmt::format("grid.size={}", size),
                                is_flat ? "grid.length=[2000,1000]" : "grid.length=[200,200,200]",
                                "parameters.p=0.3141592653589793",
                                "definitions.wave=cos(p * x) * cos(2 * p * y)", "fields.a.initial=wave",
                                "fields.b.initial=2 + wave",
                                "fields.a.rate=div(b * grad(a)) + mean(a^2) * dot(grad(a), grad(b))",
                                "fields.b.rate=lap(b)", "time.step=1e-3",
                                "definitions.slope=dot(grad(wave), grad(wave))",
                                "definitions.exact=1.25 * slope - 5 * p^2 * wave * (2 + wave)",
                                "measures.error=abs(rate(a) - exact)", "measures.size=abs(rate(a))"}));
            const Sample start = simulation.full_sample();
            const double allowed = simulation.pipeline().precision() == Precision::fp32 ? 1e-3 : 1e-10;
            EXPECT_LT(start.measure("error"), allowed * start.measure("size"))
                << size << testing::PrintToString(variant);
            simulation.advance(100);
            EXPECT_NEAR((simulation.sample().fields[1].max - 2) / (start.fields[1].max - 2),
                        std::pow(1 + 5e-5 * std::pow(std::numbers::pi, 2), -100), allowed);
        }
    }
}

}  // namespace
}  // namespace spinodal
