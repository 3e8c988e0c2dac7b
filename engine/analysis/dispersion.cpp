#include "engine/analysis/dispersion.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "engine/model/equations/phases.hpp"
#include "engine/model/equations/small_waves.hpp"

namespace spinodal {
namespace {

using Heading = std::array<double, 3>;
constexpr int parts = 160;

class Rates {
public:
    Rates(const EquationSystem& system, std::span<const double> means) : waves_(system) {
        OperatorGraph graph = system.graph;
        // A field that is solved for has no rate, and would add λ = 0.
        for (std::size_t row = 0; const int field : system.studied_fields()) {
            const FieldEquation& equation = system.fields[field];
            if (equation.shown < 0 || !graph[equation.rate].equals(0) || equation.viscous_symbol >= 0)
                moving_.push_back(row);
            ++row;
        }
        // An equation may be 0/0 in the very middle.
        for (const double share : {0.5, 0.25}) {
            waves_.set_state(means, place_ = share);
            if (!std::isnan(leading(system.graph.grid().unit(0), {1, 0, 0}).real())) break;
        }
    }

    /// Where the equations depend on the place, a sentence on which was taken.
    const char* place_note() const {
        return waves_.places().size() == 1 ? ""
               : place_ == 0.5             ? " That is in the middle of the box."
                                           : " That is a quarter of the way along the box's diagonal.";
    }

    const SmallWaves& waves() const { return waves_; }

    /// With round-off taken for 0. NaN where the equations have no finite slope.
    std::complex<double> leading(double k, const Heading& direction) {
        waves_.set_wave(k, direction);
        const SmallWaves::Matrix whole = waves_.jacobian();
        SmallWaves::Matrix part;
        for (const std::size_t row : moving_) {
            part.emplace_back();
            for (const std::size_t column : moving_) part.back().push_back(whole[row][column]);
        }
        const auto rates = part.empty() ? std::vector<std::complex<double>>(1) : eigenvalues(part);
        if (rates.empty()) return {NAN, NAN};
        const auto size = [](std::complex<double> rate) { return std::abs(rate); };
        const double noise = 1e-9 * size(std::ranges::max(rates, {}, size));
        const auto best = std::ranges::max(rates, {}, [](std::complex<double> rate) { return rate.real(); });
        return {std::abs(best.real()) > noise ? best.real() : 0,
                std::abs(best.imag()) > noise ? std::abs(best.imag()) : 0};
    }

private:
    SmallWaves waves_;
    std::vector<std::size_t> moving_;
    double place_ = 0;
};

/// Waves that grow may be far longer than the grid's finest, so the search strides down geometrically.
double last_wavenumber(Rates& rates, double finest) {
    for (int i = 0; i < 90; ++i) {
        const double k = finest * std::pow(0.92, i);
        const auto grows = [&](const Heading& direction) { return rates.leading(k, direction).real() > 0; };
        if (std::ranges::any_of(rates.waves().directions(), grows)) return std::min(finest, 1.25 * k);
    }
    return finest / 2;
}

bool agree(const Dispersion::Branch& a, const Dispersion::Branch& b) {
    const auto close = [](double x, double y) { return !(std::abs(x - y) > 1e-6 * std::abs(x) + 1e-300); };
    return std::ranges::equal(a.growth, b.growth, close) &&
           std::ranges::equal(a.frequency, b.frequency, close);
}

std::string verdict(const Dispersion& found, const Grid& grid) {
    const std::vector<double>& growth = found.branches.front().growth;
    if (std::isnan(growth.back())) return "The equations have no finite slope at the present means.";
    if (!found.fastest) return "No small wave grows about the present mean.";
    const auto [k, rate, frequency] = *found.fastest;
    std::string text =
        k == 0 ? fmt::format("A uniform change grows fastest, by e in a time of {:.3g}.", 1 / rate)
        : k == found.k.back() ? "The finest waves of the grid grow fastest, so the grid sets the pattern."
                              : fmt::format("Waves of length {:.3g} grow fastest, by e in a time of {:.3g}.",
                                            2 * std::numbers::pi / k, 1 / rate);
    if (frequency > 0) text += fmt::format(" The period is {:.3g}.", 2 * std::numbers::pi / frequency);
    if (k > 0 && k < grid.unit(0) / 2) text += " The box is too short for them.";
    return text;
}

}  // namespace

Dispersion dispersion_of(const EquationSystem& system, std::span<const double> means) {
    const Grid& grid = system.graph.grid();
    Rates rates(system, means);
    const double last = last_wavenumber(rates, grid.nyquist(0));
    Dispersion found;
    for (int i = 0; i <= parts; ++i) found.k.push_back(last * i / parts);
    for (int number = 0; const Heading& direction : rates.waves().directions()) {
        Dispersion::Branch branch{
            number < grid.axes ? std::string("along ") + "xyz"[number] : "diagonal", {}, {}};
        ++number;
        // A mean or a filter may treat k = 0 apart, so the curve starts just beyond it.
        const auto at = [&](double k) { return rates.leading(std::max(k, 1e-9 * last), direction); };
        for (const double k : found.k) {
            const std::complex<double> rate = at(k);
            branch.growth.push_back(rate.real());
            branch.frequency.push_back(rate.imag());
        }
        if (std::ranges::any_of(found.branches, [&](const auto& other) { return agree(branch, other); }))
            continue;
        const auto best = std::ranges::max_element(branch.growth) - branch.growth.begin();
        const double stride = last / parts;
        const double k =
            best == 0 || best == parts
                ? found.k[best]
                : edge(found.k[best] - stride, found.k[best] + stride, [&](double middle) {
                      return at(middle + 1e-3 * stride).real() > at(middle - 1e-3 * stride).real();
                  });
        const double least = found.fastest ? found.fastest->growth : 1e-12 * std::abs(branch.growth.back());
        if (at(k).real() > least) found.fastest = {k, at(k).real(), at(k).imag()};
        found.branches.push_back(std::move(branch));
    }
    if (found.branches.size() == 1) found.branches.front().direction.clear();
    found.verdict = verdict(found, grid) + rates.place_note();
    return found;
}

}  // namespace spinodal
