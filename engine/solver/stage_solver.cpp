#include "engine/solver/stage_solver.hpp"

#include <algorithm>
#include <cmath>

#include "resources/embedded.hpp"

namespace spinodal {
namespace {

/// Also the most iterations between two looks at the log.
constexpr int log_length = 64;

std::string with_stage(const char* path) {
    return embedded("kernels/stage.cl") + embedded(path);
}

std::future<Pass> build_aside(const Pipeline& pipeline, const std::string& source) {
    return std::async(std::launch::async, &Pipeline::build_pass, &pipeline, Stages::once, source);
}

}  // namespace

StageSolver::StageSolver(Pipeline& pipeline, const DeviceModel& model)
    : StageSolver(pipeline, model,
                  {build_aside(pipeline, model.source() + with_stage("kernels/linearise.cl")),
                   build_aside(pipeline, with_stage("kernels/cg_iteration.cl")),
                   std::async(std::launch::async, Reduction::build, std::cref(pipeline),
                              with_stage("kernels/stage_algebra.cl"))}) {}

StageSolver::StageSolver(Pipeline& pipeline, const DeviceModel& model, Builds builds)
    : pipeline_(pipeline),
      model_(model),
      guess_(pipeline.make_spectrum()),
      lag_(pipeline.make_spectrum()),
      x_(pipeline.make_spectrum()),
      r_(pipeline.make_spectrum()),
      p_(pipeline.make_spectrum()),
      q_(pipeline.make_spectrum()),
      curvature_(pipeline.make_field()),
      log_(pipeline.make_buffer(log_length * Reduction::result_size)),
      linearise_(builds.linearise.get()),
      iteration_(builds.iteration.get()),
      algebra_(builds.algebra.get()),
      total_cg_(pipeline, algebra_, "total_cg", pipeline.layout().modes()),
      apply_correction_(pipeline, algebra_, "apply_correction", pipeline.layout().modes()),
      largest_(pipeline, algebra_, "largest_cell", pipeline.grid().cells()),
      to_change_(pipeline.kernel(algebra_, "residual_to_change")),
      combine_(pipeline.kernel(algebra_, "combine")) {
    // Some drivers finish compiling at the first launch.
    configure({});
    find_change(guess_, 0, x_);
    largest(x_);
    correct(0);
}

void StageSolver::configure(const Settings& settings) {
    settings_ = settings;
    highest_ = pipeline_.grid().highest_modes(settings.dealias);
    expected_.fill(2);
    effort_ = {};
}

void StageSolver::combine(Buffer& sum, const std::vector<Term>& terms) {
    Real4 weights{};
    for (std::size_t i = 0; i < terms.size(); ++i) weights.at(i) = terms[i].weight;
    const auto spectrum = [&](std::size_t i) -> const Buffer& {
        return i < terms.size() ? terms[i].spectrum : sum;
    };
    combine_.bind(sum, weights, spectrum(0), spectrum(1), spectrum(2), spectrum(3))
        .run_items(pipeline_.layout().modes());
}

void StageSolver::find_change(const Buffer& state, double h, Buffer& change) {
    combine(guess_, {{1, state}});
    combine(lag_, {});
    linearise(h);
    to_change_.bind(change, r_, pipeline_.grid().units(), highest_, terms_)
        .run_items(pipeline_.layout().modes());
}

const Buffer& StageSolver::to_field(const Buffer& spectrum) {
    pipeline_.inverse(spectrum, curvature_);
    return curvature_;
}

double StageSolver::largest(const Buffer& spectrum) {
    return largest_(to_field(spectrum)).read()[Reduction::first_maximum];
}

const Buffer& StageSolver::linearise(double h) {
    const Model& model = model_.host();
    terms_ = {h * model.mobility, model.order, model.kappa, settings_.well_curvature};
    pipeline_.run(linearise_.bind_cells(curvature_, model_.parameters())
                      .bind_modes(guess_, lag_, r_, pipeline_.grid().units(), highest_, terms_));
    return r_;
}

Failure StageSolver::correct(double h) {
    return newton_step(h, 0);
}

Failure StageSolver::solve(double h) {
    for (int i = 0; i < settings_.newton_cap; ++i) {
        if (const Failure failure = newton_step(h, i); failure != Failure::none) return failure;
        effort_.near_cap |= i + 1 > 0.7 * settings_.newton_cap;
        if (sizes_.correction <= settings_.newton_tolerance + 8 * round_off() * sizes_.field)
            return Failure::none;
    }
    return Failure::newton_cap;
}

Failure StageSolver::newton_step(double h, std::size_t number) {
    linearise(h);
    int iterations = 0;
    const Failure failure = iterate(iterations, expected_.at(std::min(number, expected_.size() - 1)));
    ++effort_.newton;
    effort_.cg += iterations;
    effort_.near_cap |= iterations > 0.7 * settings_.cg_cap;
    if (failure != Failure::none) return failure;

    const std::vector<double> sums =
        apply_correction_(x_, p_, guess_, lag_, log_, (iterations - 1) % log_length).read();
    sizes_ = {std::sqrt(sums[0]), std::sqrt(sums[1]), std::sqrt(sums[model_.host().order > 0 ? 2 : 1])};
    return std::isfinite(sizes_.field) ? Failure::none : Failure::blew_up;
}

/// CG takes its coefficients from the log on the device. The host enqueues as many iterations as the last
/// solve needed, and only then reads the log; any beyond convergence just improve the solution.
Failure StageSolver::iterate(int& iterations, int& expected) {
    const Real4 units = pipeline_.grid().units();
    double target = 0;
    for (int batch = expected; iterations < settings_.cg_cap; batch = 2 + iterations / 6) {
        const int first = iterations;
        const int end = std::min(settings_.cg_cap, first + std::min(batch, log_length));
        for (; iterations < end; ++iterations) {
            const int previous = (iterations - 1) % log_length;
            pipeline_.run(iteration_.bind_cells(curvature_)
                              .bind_modes(x_, r_, p_, q_, log_, previous, units, highest_, terms_));
            total_cg_.into(log_, iterations % log_length, r_, p_, q_, units, highest_, terms_);
        }
        const std::vector<double> log = log_.read();
        for (int i = first; i < end; ++i) {
            const auto sums = std::span(log).subspan(i % log_length * Reduction::result_size);
            const double size = sums[0];
            const double curvature = sums[1];
            if (!std::isfinite(size + curvature)) return Failure::blew_up;
            if (i == 0) target = size * settings_.cg_tolerance * settings_.cg_tolerance;
            const bool vanished = size < 1e6 * smallest(pipeline_.precision());
            if (!vanished && curvature <= 0) return Failure::not_convex;
            if (vanished || size * (1 - (2 * sums[2] - size / curvature * sums[3]) / curvature) <= target) {
                expected = i + 1;
                return Failure::none;
            }
        }
    }
    return Failure::cg_cap;
}

}  // namespace spinodal
