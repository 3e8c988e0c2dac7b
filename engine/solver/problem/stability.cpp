#include "engine/solver/problem/stability.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/model/equations/time_scales.hpp"

namespace spinodal {
namespace {

using Point = std::vector<double>;

/// Follows f − μu downhill from the point, along one field in one direction. Where it falls without end, the
/// field has no phase to settle in.
std::optional<double> nearest_well(const EquationSystem& model, int field, Point point, double stride,
                                   double mu) {
    const double start = point[field];
    const auto downhill = [&](double u) {
        point[field] = u;
        return std::isfinite(model.at(model.f, point)) &&
               stride * (model.at(model.fields[field].derivative, point) - mu) < 0;
    };
    double inside = start;
    double outside = start;
    for (int i = 0;; ++i) {
        if (i == 600) return std::nullopt;
        outside = start + stride * 1e-4 * std::pow(1.08, i);
        if (!downhill(outside)) break;
        inside = outside;
    }
    for (int i = 0; i < 30; ++i)
        (downhill((inside + outside) / 2) ? inside : outside) = (inside + outside) / 2;
    return inside;
}

/// The largest of 1, 2, 5, 10, … that does not exceed the value by more than a rounding error.
double round_down(double value) {
    const double slack = 1.01;
    const double exponent = std::floor(std::log10(value * slack));
    const double leading = value * slack / std::pow(10, exponent);
    const double digit = leading >= 5 ? 5 : leading >= 2 ? 2 : 1;
    return exponent < 0 ? digit / std::pow(10, -exponent) : digit * std::pow(10, exponent);
}

/// The values that one field has or is heading for while the others are held at `point`: its range, widened
/// to the nearest wells of f − μu.
std::pair<double, double> reach(const EquationSystem& model, int field, Point point, const FieldRange& range,
                                bool counts_noise) {
    const double mu =
        model.fields[field].is_conserved() ? model.at(model.fields[field].derivative, point) : 0;
    const double extent = std::max(std::abs(range.min), std::abs(range.max));
    const double scale = extent > 0 ? extent : 1;
    const auto well = [&](double start, double direction) {
        point[field] = start;
        return nearest_well(model, field, point, direction * scale, mu);
    };
    double low = well(range.min, -1).value_or(range.min);
    double high = well(range.max, 1).value_or(range.max);
    // Another field or noise may lift it over a barrier, so the wells beyond count too.
    if (model.field_count() > 1 || counts_noise) {
        for (const double direction : {-1, 1}) {
            const double far = range.mean + direction * 4 * scale;
            const std::optional<double> beyond = well(far, -direction);
            if (beyond && beyond != far)
                std::tie(low, high) = std::pair(std::min(low, *beyond), std::max(high, *beyond));
        }
    }
    return {low, high};
}

/// The extremes, for one field, over the values that it may meet.
struct Extremes {
    double stiffest = 0;   ///< f″
    double strongest = 0;  ///< |f″|
    double mobility = 0;
};

struct Survey {
    std::vector<Extremes> fields;
    double stiffest = 0;  ///< The largest eigenvalue of the Hessian.
    double reach = 0;
    std::vector<Point> corners = {};  ///< The means, and each field at the ends of its reach.
};

/// ∂²f/∂uᵢ∂uⱼ among the fields that can move.
class Hessian {
public:
    explicit Hessian(const EquationSystem& model) : model_(model) {
        for (const int i : model.studied_fields()) {
            if (model.fields[i].mobility.is_absent()) continue;
            moving_.push_back(i);
            for (const int j : moving_) entries_.push_back(model.fields[i].derivative.derivative(j));
        }
    }

    /// Its least and largest eigenvalue; zeros where it has no cross terms to add to the diagonal.
    std::pair<double, double> extremes(const Point& point) const {
        Eigen::MatrixXd lower = Eigen::MatrixXd::Zero(std::ssize(moving_), std::ssize(moving_));
        auto entry = entries_.begin();
        for (int i = 0; i < lower.rows(); ++i) {
            for (int j = 0; j <= i; ++j) lower(i, j) = model_.at(*entry++, point);
        }
        if (!lower.allFinite() || lower.isDiagonal(0)) return {};
        const Eigen::VectorXd values =
            Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(lower, Eigen::EigenvaluesOnly).eigenvalues();
        return {values.minCoeff(), values.maxCoeff()};
    }

private:
    const EquationSystem& model_;
    std::vector<int> moving_;
    std::vector<Formula> entries_;  ///< The lower triangle, by rows.
};

Survey survey(const EquationSystem& model, const std::vector<FieldRange>& ranges, bool counts_noise) {
    const int samples = ranges.size() == 1 ? 200 : 40;
    const Hessian hessian(model);
    Survey found{std::vector<Extremes>(ranges.size())};
    Point means;
    std::ranges::transform(ranges, std::back_inserter(means), &FieldRange::mean);
    found.corners = {means};
    for (const int moved : model.studied_fields()) {
        const auto [low, high] = reach(model, moved, means, ranges[moved], counts_noise);
        found.reach = std::max({found.reach, -low, high});
        Point point = means;
        for (int i = 0; i <= samples; ++i) {
            point[moved] = std::lerp(low, high, static_cast<double>(i) / samples);
            // The time scales of a phase that is all but pure do not matter.
            if (model.least_log_argument &&
                model.at(*model.least_log_argument, point) < 1e-4 * std::max(-low, high))
                continue;
            if (i == 0 || i == samples) found.corners.push_back(point);
            const auto [least, largest] = hessian.extremes(point);
            found.stiffest = std::max(found.stiffest, largest);
            for (std::size_t j = 0; j < ranges.size(); ++j) {
                const FieldEquation& field = model.fields[j];
                const double curvature = model.at(field.curvature, point);
                const double mobility =
                    field.varying_mobility ? model.at(*field.varying_mobility, point) : field.mobility.value;
                if (!std::isfinite(curvature + mobility)) continue;
                Extremes& own = found.fields[j];
                own = {std::max(own.stiffest, curvature),
                       std::max({own.strongest, std::abs(curvature), -least}),
                       std::max(own.mobility, mobility)};
            }
        }
    }
    return found;
}

/// Whether f falls all the way out along the ray from `centre` through `point`, and in the end faster than a
/// line.
bool falls_beyond(const EquationSystem& model, const Point& centre, const Point& point) {
    std::array<double, 2> last{INFINITY, INFINITY};
    for (int i = 0; i < 1000; ++i) {
        Point further = point;
        for (std::size_t j = 0; j < point.size(); ++j)
            further[j] = std::lerp(centre[j], point[j], std::pow(1.1, i));
        if (model.least_log_argument && model.at(*model.least_log_argument, further) < 0) return false;
        const double f = model.at(model.f, further);
        if (!std::isfinite(f) && i > 1 && last[1] < -1e200) break;
        if (!(f < last[1])) return false;
        last = {last[1], f};
    }
    return last[0] < 0 && last[1] / last[0] > 1.11;
}

/// The fastest rates of any field: at the scale of its interfaces, and at that of the grid.
struct Rates {
    double interface = 0;
    double grid = 0;
    std::vector<double> curvatures;
    double stiffest_mixture = 0;
    double reach = 0;

    void include(const EquationSystem& model, const Grid& box, const std::vector<FieldRange>& ranges) {
        double lowest_k = INFINITY;
        double highest_k = 0;
        double corner_k2 = 0;
        for (int axis = 0; axis < box.axes; ++axis) {
            lowest_k = std::min(lowest_k, box.unit(axis));
            highest_k = std::max(highest_k, box.nyquist(axis));
            corner_k2 += std::pow(box.nyquist(axis), 2);
        }
        const Survey surveyed = survey(model, ranges, model.is_noisy());
        // The curvatures set the noise of a semi-implicit step, so they are those of the present phases.
        const Survey present = model.is_noisy() ? survey(model, ranges, false) : surveyed;
        stiffest_mixture = std::max(stiffest_mixture, surveyed.stiffest);
        reach = std::max(reach, surveyed.reach);
        for (std::size_t i = 0; i < ranges.size(); ++i)
            curvatures[i] = std::max(curvatures[i], present.fields[i].stiffest);
        if (!model.is_plain) {
            const TimeScales scales = time_scales(model, surveyed.corners);
            interface = std::max(interface, scales.pattern_rate);
            grid = std::max(grid, scales.grid_rate);
            return;
        }
        for (std::size_t i = 0; i < ranges.size(); ++i) {
            const auto [stiffest, strongest, mobility] = surveyed.fields[i];
            const double kappa = model.fields[i].kappa.value;
            const double order = model.fields[i].order.value;
            // The wave as fine as an interface, or the nearest that the grid holds.
            const double k = std::max(
                std::min(kappa > 0 ? std::sqrt(strongest / (2 * kappa)) : highest_k, highest_k), lowest_k);
            interface = std::max(interface,
                                 mobility * std::pow(k, 2 * order) * std::max(strongest / 2, kappa * k * k));
            grid = std::max(grid, mobility * std::pow(corner_k2, order) * (kappa * corner_k2 + stiffest));
        }
    }
};

}  // namespace

SafeStep safe_step(const EquationSystem& model, const Grid& grid, const std::vector<FieldRange>& fields,
                   std::optional<double> end) {
    Rates rates{.curvatures = std::vector<double>(fields.size())};
    rates.include(model, grid, fields);
    if (model.is_driven()) {
        constexpr int snapshots = 8;
        const double span = end > model.time() ? *end - model.time() : 1000 / rates.interface;
        EquationSystem later = model;
        for (int i = 1; i <= snapshots && std::isfinite(span); ++i) {
            try {
                later.set_time(model.time() + span * i / snapshots);
            } catch (const KeyError&) {
                break;  // The run will stop before then.
            }
            rates.include(later, grid, fields);
        }
    }
    const double dt =
        rates.interface > 0 && std::isfinite(rates.interface) ? round_down(0.1 / rates.interface) : 0.1;
    std::vector<double> means;
    std::ranges::transform(fields, std::back_inserter(means), &FieldRange::mean);
    return {.dt = dt,
            .stabilizer =
                model.is_plain ? std::max(std::ranges::max(rates.curvatures), rates.stiffest_mixture) / 2 : 0,
            .grid_time = std::min(dt, 1 / rates.grid),
            .curvatures = rates.curvatures,
            .reach = rates.reach,
            .means = means};
}

bool is_running_away(const EquationSystem& model, const std::vector<FieldRange>& fields) {
    if (!model.is_plain) return false;
    // Each of the first few fields stands at its mean or at either extreme.
    Point means;
    std::ranges::transform(fields, std::back_inserter(means), &FieldRange::mean);
    for (int corner = 0; corner < std::pow(3, std::min(model.field_count(), EquationSystem::few_fields));
         ++corner) {
        Point point;
        for (int digits = corner; const FieldRange& field : fields)
            point.push_back(
                std::array{field.min, field.mean, field.max}.at(std::exchange(digits, digits / 3) % 3));
        if (falls_beyond(model, point == means ? Point(means.size()) : means, point)) return true;
    }
    return false;
}

std::optional<double> fastest_wavenumber(const EquationSystem& model, double mean, int axes) {
    if (model.field_count() > 1 || !model.is_plain) return std::nullopt;
    const FieldEquation& field = model.fields.front();
    const double kappa = field.kappa.value;
    const double sigma = field.long_range.value;
    const double s = field.order.value;
    const double curvature = model.at(field.curvature, mean) + model.least_strain_cost(field, axes);
    if (!(curvature < -2 * std::sqrt(kappa * sigma)) || kappa == 0) return std::nullopt;
    // dσ/dk = 0 is a quadratic in k².
    const double half = -curvature * s / (2 * kappa * (1 + s));
    return std::sqrt(half + std::sqrt(half * half + sigma * (1 - s) / (kappa * (1 + s))));
}

}  // namespace spinodal
