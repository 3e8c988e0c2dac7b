#include "engine/solver/stepping/chebyshev.hpp"

namespace spinodal {
namespace {

/// It keeps each stiff mode's factor below 0.95, and gives the stable region some width.
constexpr double damping = 2.0 / 13;

int most_stages_in(Precision precision) {
    return precision == Precision::fp32 ? 64 : 250;
}

struct Coefficients {
    std::vector<double> table;  ///< κ, μ, γ and 0, for each stage.
    std::vector<double> times;
    double bound = 0;
};

Coefficients coefficients_for(int stages) {
    const double w0 = 1 + damping / (stages * stages);
    std::vector<double> value{1, w0};
    std::vector<double> slope{0, 1};
    std::vector<double> curvature{0, 0};
    for (int j = 2; j <= stages; ++j) {
        value.push_back(2 * w0 * value[j - 1] - value[j - 2]);
        slope.push_back(2 * value[j - 1] + 2 * w0 * slope[j - 1] - slope[j - 2]);
        curvature.push_back(4 * slope[j - 1] + 2 * w0 * curvature[j - 1] - curvature[j - 2]);
    }
    const double w1 = slope.back() / curvature.back();
    const double share = value.back() / (w1 * slope.back());
    Coefficients found{{0, share * w1 / w0, 0, 0}, {0}, (1 + w0) / w1};
    for (int j = 2; j <= stages; ++j) {
        const double mu = 2 * w1 * value[j - 1] / value[j];
        found.table.insert(found.table.end(), {value[j - 2] / value[j], mu, -(1 - share) * mu, 0});
        found.times.push_back(share * w1 * slope[j - 1] / value[j - 1]);
    }
    return found;
}

/// `is_chained` gets whether one launch makes many stages. That saves most of the time on a small grid.
DeviceSchedule stage_schedule(Space& space, const DeviceModel& model, bool& is_chained) {
    constexpr std::size_t most_chained = 1 << 19;
    OperatorGraph graph = model.host().graph;
    ScheduleCode code(Schedule(graph, rate_targets(model.host(), graph), space.limits()), space.limits(),
                      true);
    const Pipeline& pipeline = space.pipeline();
    is_chained = code.steps.size() == 1 && code.steps[0].tile_count() > 0 &&
                 pipeline.context().device().has_fences() && !pipeline.is_fallback &&
                 !pipeline.communicator().is_distributed() &&
                 pipeline.cells() * pipeline.fields() <= most_chained;
    code.kernels.macros["CHAINED"] = is_chained ? "1" : "0";
    if (is_chained)
        code.kernels.files["generated/steps.cl"].insert(0, "#include \"kernels/core/tickets.cl\"\n");
    return {space, model, std::move(code)};
}

}  // namespace

std::size_t Chebyshev::table_size(Precision precision) {
    const std::size_t most = most_stages_in(precision);
    return 2 * most * (most + 1);
}

Chebyshev::Chebyshev(Space& space, DeviceModel& model)
    : space_(space),
      model_(model),
      most_stages_(most_stages_in(space.pipeline().precision())),
      bounds_{0, 0},
      times_{0},
      rates_(stage_schedule(space, model, is_chained_)),
      stage_(rates_.kernel(rates_.ends_on_tiles() ? "stage" : "stage_from_rates")),
      perturb_(rates_.kernel("perturb")),
      table_(space.pipeline().make_buffer(table_size(space.pipeline().precision()))),
      results_{space.make_state(), space.make_state()},
      first_rates_(space.make_state()),
      error_(space.make_state()),
      stored_rates_(rates_.ends_on_tiles() ? space.make_state(0) : space.make_state()),
      amplitudes_(space.pipeline().make_buffer(space.pipeline().fields())),
      counters_(space.pipeline().make_buffer(is_chained_ ? 96 : 0)) {
    std::vector<double> table(4);
    for (int stages = 2; stages <= most_stages_; ++stages) {
        const Coefficients own = coefficients_for(stages);
        table.insert(table.end(), own.table.begin(), own.table.end());
        times_.insert(times_.end(), own.times.begin(), own.times.end());
        bounds_.push_back(own.bound);
    }
    table_.write(table);
}

int Chebyshev::stages_for(double product) const {
    return static_cast<int>(std::lower_bound(bounds_.begin() + 2, bounds_.end() - 1, product * (1 - 1e-9)) -
                            bounds_.begin());
}

void Chebyshev::run(Buffer& state, double h, Int4 plan, const std::function<double(int)>& time_of) {
    // A chain runs for a few milliseconds at most, so that drawing gets its turn.
    constexpr int longest_chain = 500;
    // The power iteration sees no bounds, and needs exact solves. The steps let a field approach its bounds
    // as fast
    // as is stable.
    const StepControls controls{.step = h,
                                .dealias = dealias_,
                                .solve_tolerance = plan[0] > 0 ? 0.01 : 0,
                                .approach = plan[0] > 0 ? stability_bound(plan[0]) / (2 * h) : 0};
    const int end = plan[3];
    space_.evaluations += end - plan[2];
    for (; plan[2] < end; plan[2] = plan[3]) {
        const int number = plan[2];
        plan[3] = std::min(end, number + (is_chained_ && !model_.host().is_driven() ? longest_chain : 1));
        if (model_.host().is_driven()) model_.set_time(time_of(number));
        const Buffer& input = number == 0 ? state : results_.at(1 - number % 2);
        stage_.bind(plan, table_, state, results_[0], results_[1], first_rates_, error_,
                    rates_.ends_on_tiles() ? counters_ : stored_rates_);
        if (rates_.ends_on_tiles()) {
            rates_.evaluate(input, stored_rates_, controls, &stage_);
        } else {
            rates_.evaluate(input, stored_rates_, controls);
            stage_.run_items(state.size());
        }
    }
}

void Chebyshev::advance(Buffer& state, const Step& step, int substeps, int stages) {
    run(state, step.dt / substeps, {stages, substeps % 3 == 0 ? substeps : 0, 0, substeps * stages},
        [&](int number) {
            const int substep = number / stages;
            return step.at((substep + times_[stages * (stages - 1) / 2 + number % stages]) / substeps);
        });
    if (substeps * stages % 2 == 0) std::swap(results_[0], results_[1]);
}

const Buffer& Chebyshev::change(Buffer& state, double time, double h) {
    run(state, h, {0, 0, 0, 1}, [&](int) { return time; });
    return first_rates_;
}

std::pair<const Buffer&, const Buffer&> Chebyshev::iterate(Buffer& state, double time, double h,
                                                           std::span<const double> amplitudes,
                                                           int iterations) {
    change(state, time, h);
    amplitudes_.write(amplitudes);
    perturb_.bind(results_[0], state, amplitudes_, space_.mesh()).run_items(state.size());
    run(state, h, {0, 0, 1, 1 + iterations}, [&](int) { return time; });
    return {results_.at(iterations % 2), results_.at(1 - iterations % 2)};
}

}  // namespace spinodal
