#include "engine/run/study/fit.hpp"

#include <fmt/format.h>
#include <Eigen/Eigenvalues>
#include <atomic>
#include <map>
#include <unsupported/Eigen/LevenbergMarquardt>

#include "engine/model/reading/compilation.hpp"
#include "engine/run/simulation/simulation.hpp"
#include "engine/run/study/side_by_side.hpp"
#include "engine/solver/stepping/schemes.hpp"
#include "engine/support/text/spelling.hpp"

namespace spinodal {

namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

/// The weighted residuals as a function of the unknowns, each in units of its scale.
///
/// Beyond its range an unknown is held at the end of that, and a further residual pulls it back.
class Residuals : public Eigen::DenseFunctor<double> {
public:
    Residuals(const std::shared_ptr<Context>& context, const Fit& start, const FitData& data,
              const Observer& observer, const std::function<void(const std::vector<double>&)>& show)
        : DenseFunctor(static_cast<int>(start.unknowns.size()),
                       static_cast<int>(data.measured.size() + start.unknowns.size())),
          side_by_side_(context, start.scenario, start.unknowns.size()),
          scenario_(start.scenario),
          unknowns_(start.unknowns),
          data_(data),
          observer_(observer),
          show_(show),
          simulations_(side_by_side_.threads) {
        // A choice that changed with the unknowns would make the residuals jump, and so would long adaptive
        // steps.
        const EquationSystem system = equations_of(scenario_);
        const Scheme& scheme = scheme_of(scenario_);
        if (scheme.tolerance > 0 && !scenario_.step && !scenario_.tolerance)
            scenario_.tolerance = default_tolerance(scheme, system) / 4;
        if (later_scheme_of(scenario_) == nullptr) scenario_.scheme = scheme.name;
        scenario_.name_order(system.graph.order());
        scenario_.end.reset();
        scenario_.stop.clear();
        scenario_.output_times.clear();
        scenario_.output_every = scenario_.output_per_decade = std::nullopt;
    }

    double value_of(const VectorXd& x, Eigen::Index i) const {
        return std::clamp(x[i] * unknowns_[i].scale, unknowns_[i].range.low, unknowns_[i].range.high);
    }

    /// A run that fails is worse than any other. The very first one must not.
    int operator()(const VectorXd& x, VectorXd& residuals) {
        try {
            const std::vector<double> predicted = predict(x, 0);
            residuals = weighted(predicted, x);
            if (residuals.norm() >= least_) return 0;
            least_ = residuals.norm();
            best_ = {x, residuals};
            const auto count = std::ssize(predicted);
            misfit = (VectorXd::Map(predicted.data(), count) - VectorXd::Map(data_.measured.data(), count))
                         .norm() /
                     std::sqrt(count);
            show_(predicted);
        } catch (const InputError&) {
            if (std::isinf(least_)) throw;
            residuals = 10 * best_.second;
        }
        return 0;
    }

    int df(const VectorXd& x, MatrixXd& jacobian) {
        observer_.progress({1 - std::pow(0.8, ++iterations_),
                            fmt::format("iteration {}, residual {:.4g}", iterations_, misfit), true});
        jacobian = slopes(x, 2e-3, false);
        return 0;
    }

    /// By differences, whose runs are done side by side. `x` must be the best so far.
    MatrixXd slopes(const VectorXd& x, double step, bool is_central) {
        const std::size_t sides = is_central ? 2 : 1;
        std::vector<std::pair<double, VectorXd>> ends(2 * unknowns_.size(), {0, best_.second});
        side_by_side_.for_each(sides * unknowns_.size(), [&](std::size_t run, std::size_t thread) {
            const auto i = static_cast<Eigen::Index>(run / sides);
            const Unknown& unknown = unknowns_[i];
            const double inside = value_of(x, i) / unknown.scale;
            const double length = step * std::max(std::abs(inside), unknown.range.low >= 0 ? 0.01 : 0.3);
            const double forwards = (inside + length) * unknown.scale > unknown.range.high ? -length : length;
            for (const double change :
                 {run % sides == 0 ? forwards : -forwards, is_central ? 0 : -forwards}) {
                VectorXd moved = x;
                moved[i] = inside + change;
                if (change == 0 || value_of(moved, i) != moved[i] * unknown.scale) continue;
                try {
                    ends[2 * i + run % sides] = {change, weighted(predict(moved, thread), x)};
                    return;
                } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
                    // The other side may do.
                }
            }
        });
        MatrixXd jacobian = MatrixXd::Zero(values(), inputs());
        for (Eigen::Index i = 0; i < inputs(); ++i) {
            const auto& [first, second] = std::tie(ends[2 * i], ends[2 * i + 1]);
            const bool is_beyond = value_of(x, i) != x[i] * unknowns_[i].scale;
            if (is_beyond && !is_central) {
                jacobian(values() - inputs() + i, i) = pull();
            } else if (first.first != second.first) {
                jacobian.col(i) = (first.second - second.second) / (first.first - second.first);
            }
        }
        return jacobian;
    }

    const std::pair<VectorXd, VectorXd>& best() const { return best_; }

    std::atomic<int> runs = 0;
    double misfit = 0;

private:
    double pull() const { return 1e-3 * std::sqrt(values()); }

    VectorXd weighted(const std::vector<double>& predicted, const VectorXd& x) const {
        VectorXd residuals(values());
        for (Eigen::Index i = 0; i < std::ssize(predicted); ++i)
            residuals[i] =
                data_.weights[i] * ((std::isnan(predicted[i]) ? 0 : predicted[i]) - data_.measured[i]);
        for (Eigen::Index i = 0; i < inputs(); ++i)
            residuals[values() - inputs() + i] = pull() * (x[i] - value_of(x, i) / unknowns_[i].scale);
        return residuals;
    }

    std::vector<double> predict(const VectorXd& x, std::size_t thread) {
        Scenario scenario = scenario_;
        for (Eigen::Index i = 0; i < inputs(); ++i) unknowns_[i].set(scenario, value_of(x, i));
        std::unique_ptr<Simulation>& simulation = simulations_[thread];
        // The slots that an earlier run came to need serve this one too.
        if (const Field* family = simulation ? simulation->scenario().sparse_family() : nullptr)
            scenario.table_for(family->name).slot_count = family->slot_count;
        if (simulation && !needs_rebuild(simulation->scenario(), scenario)) {
            simulation->restart(scenario);
        } else {
            simulation = std::make_unique<Simulation>(side_by_side_.context, scenario);
        }
        ++runs;
        std::vector<double> predicted = data_.predict(*simulation, observer_.stop);
        const std::optional<Scenario> roomier = simulation->scenario_with_more_slots();
        if (!roomier) return predicted;
        simulation = std::make_unique<Simulation>(side_by_side_.context, *roomier);
        return predict(x, thread);
    }

    SideBySide side_by_side_;
    Scenario scenario_;
    const std::vector<Unknown>& unknowns_;
    const FitData& data_;
    const Observer& observer_;
    const std::function<void(const std::vector<double>&)>& show_;
    std::vector<std::unique_ptr<Simulation>> simulations_;  ///< One for each thread.
    std::pair<VectorXd, VectorXd> best_;                    ///< The unknowns and their residuals.
    double least_ = INFINITY;
    int iterations_ = 0;
};

/// That of Jᵀr. Within a cluster the errors may go together in any way (Liang and Zeger, Biometrika 73,
/// 1986).
MatrixXd covariance_of_gradient(const MatrixXd& jacobian, const VectorXd& residuals, const FitData& data) {
    const auto count = static_cast<double>(data.measured.size());
    const auto unknowns = static_cast<double>(jacobian.cols());
    std::map<int, VectorXd> sums;
    for (Eigen::Index i = 0; i < std::ssize(data.clusters); ++i)
        sums.try_emplace(data.clusters[i], VectorXd::Zero(jacobian.cols())).first->second +=
            residuals[i] * jacobian.row(i).transpose();
    const auto clusters = static_cast<double>(sums.size());
    if (clusters < 3 * unknowns)
        return jacobian.transpose() * jacobian * residuals.squaredNorm() / std::max(count - unknowns, 0.0);
    MatrixXd covariance = MatrixXd::Zero(jacobian.cols(), jacobian.cols());
    for (const auto& [cluster, sum] : sums)
        covariance += sum * sum.transpose() * clusters / (clusters - unknowns);
    return covariance;
}

std::string sentence_for(const VectorXd& direction, const std::vector<Unknown>& unknowns) {
    Eigen::Index largest = 0;
    direction.cwiseAbs().maxCoeff(&largest);
    std::vector<std::string> parts;
    for (Eigen::Index i = 0; i < direction.size(); ++i) {
        const double share = direction[i] / direction[largest];
        if (std::abs(share) > 0.01)
            parts.push_back(fmt::format("{} by {:+.3g}", unknowns[i].name, 0.1 * share * unknowns[i].scale));
    }
    if (parts.size() == 1)
        return fmt::format("The data cannot fix {}, which has no effect on them.", unknowns[largest].name);
    return fmt::format(
        "The data cannot fix this combination: a change of {} leaves the model as it is. Hold one of them.",
        listed(parts));
}

void find_errors(Fit& found, const MatrixXd& jacobian, const VectorXd& residuals, const FitData& data) {
    // A weaker direction cannot be told from the noise of the differences.
    constexpr double weakest = 3e-4;
    const double strongest = jacobian.colwise().norm().maxCoeff();
    const VectorXd units =
        jacobian.colwise().norm().cwiseMax(1e-2 * strongest).cwiseMax(1e-150).cwiseInverse();
    const MatrixXd scaled = jacobian * units.asDiagonal();
    const Eigen::SelfAdjointEigenSolver<MatrixXd> normal(scaled.transpose() * scaled);
    MatrixXd inverse = MatrixXd::Zero(jacobian.cols(), jacobian.cols());
    VectorXd freedom = VectorXd::Zero(jacobian.cols());
    for (Eigen::Index k = 0; k < jacobian.cols(); ++k) {
        const VectorXd direction = normal.eigenvectors().col(k);
        if (normal.eigenvalues()[k] > weakest * weakest * normal.eigenvalues().maxCoeff()) {
            inverse += direction * direction.transpose() / normal.eigenvalues()[k];
            continue;
        }
        freedom += direction.cwiseAbs2();
        found.undetermined.push_back(sentence_for(direction.cwiseProduct(units), found.unknowns));
    }
    const MatrixXd covariance = inverse * covariance_of_gradient(scaled, residuals, data) * inverse;
    for (Eigen::Index i = 0; Unknown & unknown : found.unknowns) {
        unknown.error = freedom[i] > 1e-3 ? INFINITY : std::sqrt(covariance(i, i)) * units[i] * unknown.scale;
        ++i;
    }
}

}  // namespace

Json Fit::json() const {
    Json all{{"parameters", Json::object()},
             {"undetermined", undetermined},
             {"residual", residual},
             {"runs", runs},
             {"converged", has_converged}};
    for (const Unknown& unknown : unknowns) {
        Json& own = all["parameters"][unknown.key];
        const auto table =
            std::ranges::find(scenario.tables, unknown.name.substr(0, unknown.name.find('[')), &Table::name);
        if (unknown.places.empty() || unknown.key.ends_with(']'))
            own = {{"value", unknown.value}, {"error", unknown.error}};
        for (const std::size_t place :
             unknown.key.ends_with(']') ? std::vector<std::size_t>() : unknown.places) {
            for (const auto& [name, number] : {std::pair("value", unknown.value), {"error", unknown.error}})
                (table->columns == 0 ? own[name][place]
                                     : own[name][place / table->columns][place % table->columns]) = number;
        }
    }
    return all;
}

std::vector<std::string> Fit::lines() const {
    std::vector<std::string> all;
    for (const Unknown& unknown : unknowns) {
        const bool is_at_end = unknown.value == unknown.range.low || unknown.value == unknown.range.high;
        all.push_back(fmt::format("{} = {:.6g} ± {:.2g}{}", unknown.name, unknown.value, unknown.error,
                                  is_at_end ? ", at the end of its range" : ""));
    }
    std::ranges::copy(undetermined, std::back_inserter(all));
    all.push_back(
        fmt::format("The model is off by {:.3g} on average, after {} runs{}.", residual, runs,
                    has_converged ? "" : ". The fit has not converged: start it again from these values"));
    return all;
}

Fit fit(const std::shared_ptr<Context>& context, const Scenario& scenario, const FitData& data,
        const std::vector<std::string>& keys, const Observer& observer,
        const std::function<void(const std::vector<double>&)>& show) {
    constexpr int most_iterations = 50;
    Fit found{scenario, unknowns_of(scenario, keys)};
    if (data.measured.size() < found.unknowns.size())
        throw InputError(fmt::format("The data have {} values, which cannot fix {} unknowns.",
                                     data.measured.size(), found.unknowns.size()));
    Residuals residuals(context, found, data, observer, show);
    VectorXd x(found.unknowns.size());
    for (Eigen::Index i = 0; i < x.size(); ++i) x[i] = found.unknowns[i].value / found.unknowns[i].scale;

    Eigen::LevenbergMarquardt<Residuals> method(residuals);
    method.setXtol(1e-5);
    method.setFtol(std::min(1e-4, 0.01 / static_cast<double>(data.measured.size()) + 1e-7));
    // The first step changes no unknown by much more than its own size.
    method.setExternalScaling(true);
    method.diag() = VectorXd::Ones(x.size());
    method.setFactor(0.5);
    using Eigen::LevenbergMarquardtSpace::Running;
    method.minimizeInit(x);
    for (int i = 0; i < most_iterations && !found.has_converged; ++i)
        found.has_converged = method.minimizeOneStep(x) != Running;

    const auto [best, left] = residuals.best();
    for (Eigen::Index i = 0; Unknown & unknown : found.unknowns)
        unknown.set(found.scenario, unknown.value = residuals.value_of(best, i++));
    find_errors(found, residuals.slopes(best, 0.01, true), left, data);
    found.residual = residuals.misfit;
    found.runs = residuals.runs;
    return found;
}

}  // namespace spinodal
