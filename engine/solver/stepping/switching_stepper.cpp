// Explicit steps while they are cheap, and implicit ones once the pattern is so slow that long steps pay.
//
// The work of Chebyshev's method grows as the root of its step, and that of an implicit one hardly at all.
// Both are counted in evaluations of the rates for each unit of time, and never timed, so that a run repeats.

#include "engine/solver/stepping/explicit_stepper.hpp"

namespace spinodal {
namespace {

/// An implicit step is about as accurate as so many explicit substeps.
constexpr double substeps_per_step = 2;
/// The implicit steps whose cost is judged together. The first such window is their start, and does not
/// count.
constexpr std::int64_t window = 20;

class SwitchingStepper : public Stepper {
public:
    SwitchingStepper(Space& space, DeviceModel& model)
        : space_(space),
          model_(model),
          explicit_(std::make_unique<ExplicitStepper>(space, model)),
          launches_(explicit_->launches()) {}

    void warm_up() override { active().warm_up(); }

    void restart(const Scenario& scenario, const SafeStep& safe, Change change) override {
        scenario_ = scenario;
        safe_ = safe;
        later_scheme_ = later_scheme_of(scenario);
        if (implicit_ && change == Change::gentle && later_scheme_ != nullptr)
            return implicit_->restart(for_scheme(*later_scheme_, scenario.step), safe, change);
        counts_ = {};
        implicit_ ? go_explicit(scenario.step) : explicit_->restart(scenario, safe, change);
    }

    void resolve(Scenario& scenario, const StepClock& clock) const override {
        // Each of the two schemes has its own default tolerance, so that stays open too.
        if (later_scheme_ == nullptr) active().resolve(scenario, clock);
    }

    std::string scheme() const override { return active().scheme(); }
    bool is_adaptive() const override { return active().is_adaptive(); }
    std::string warning() const override { return active().warning(); }
    std::size_t values_kept() const override { return active().values_kept(); }
    const Buffer* fields_before(const Buffer& state, double share) override {
        return active().fields_before(state, share);
    }

    void set_state_figures(const StateFigures& figures) override {
        figures_ = figures;
        active().set_state_figures(figures);
    }

    std::optional<Effort> advance(Buffer& state, Buffer& fields, StepClock& clock, std::int64_t steps,
                                  double stop, const Vet& vet) override {
        if (std::exchange(counts_.is_switch_due, false))
            implicit_ ? go_explicit(counts_.substep) : go_implicit(counts_.substep);
        const std::int64_t evaluations = space_.evaluations;
        std::optional<Effort> effort;
        try {
            effort = active().advance(state, fields, clock, steps, stop, vet);
        } catch (const StepFailed&) {
            if (implicit_ || later_scheme_ == nullptr) throw;
            go_implicit(std::nullopt);
            counts_.explicit_cost = std::numeric_limits<double>::max();
            return advance(state, fields, clock, steps, stop, vet);
        }
        const auto spent = static_cast<double>(space_.evaluations - evaluations);
        if (later_scheme_ != nullptr)
            implicit_ ? count_implicit_step(spent, clock.last_dt()) : count_explicit_step(spent);
        return effort;
    }

    void exchange(const Archive& archive) override {
        std::string name = scheme();
        archive("scheme", name);
        if (archive.is_loading() && later_scheme_ != nullptr && name == later_scheme_->name)
            go_implicit(std::nullopt);
        active().exchange(archive);
        // A run that was saved with an implicit scheme alone has no counts.
        const Archive own = archive.part("switching");
        if (own.has("work")) counts_.exchange(own);
    }

private:
    struct Counts {
        bool is_switch_due = false;
        double substep = 0;  ///< The first after that switch.
        /// Of the explicit steps: all their evaluations, those before which no switch is tried, and the steps
        /// in a row that call for one.
        double work = 0;
        double work_at_trial = 0;
        int signs = 0;
        /// As they last were: the spectral radius, the longest stable substep, and the evaluations for each
        /// time.
        double radius = 0;
        double longest_substep = 0;
        double explicit_cost = 0;
        /// Of the implicit steps since the switch, and of the present window.
        std::int64_t steps = 0;
        double products = 0;
        double span = 0;

        void exchange(const Archive& archive) {
            archive("is_switch_due", is_switch_due);
            archive("substep", substep);
            archive("work", work);
            archive("work_at_trial", work_at_trial);
            archive("signs", signs);
            archive("radius", radius);
            archive("longest_substep", longest_substep);
            archive("explicit_cost", explicit_cost);
            archive("steps", steps);
            archive("products", products);
            archive("span", span);
        }
    };

    Stepper& active() const { return implicit_ ? *implicit_ : *explicit_; }

    /// The scenario for that scheme alone, with that first step where its steps adapt.
    Scenario for_scheme(const Scheme& scheme, std::optional<double> first_step) const {
        Scenario scenario = scenario_;
        scenario.scheme = scheme.name;
        if (!scenario.has_fixed_step())
            scenario.tolerance = scenario.tolerance.value_or(default_tolerance(scheme, model_.host()));
        scenario.step = first_step;
        return scenario;
    }

    /// Each gives its memory back before the other takes any.
    void go_implicit(std::optional<double> first_step) {
        explicit_.reset();
        implicit_ = make_implicit_stepper(space_, model_);
        implicit_->restart(for_scheme(*later_scheme_, first_step), safe_, Change::sharp);
        implicit_->set_state_figures(figures_);
        counts_.steps = counts_.signs = 0;
        counts_.products = counts_.span = 0;
        counts_.work_at_trial = 2 * counts_.work;
    }

    void go_explicit(std::optional<double> first_step) {
        implicit_.reset();
        explicit_ = std::make_unique<ExplicitStepper>(space_, model_);
        explicit_->restart(for_scheme(scheme_named(explicit_->scheme()), first_step), safe_, Change::sharp);
    }

    /// A product with the Jacobian, with its two transforms and its sums, in evaluations. A GPU has latencies
    /// too, which are given as the values that a stage would get through in that time.
    double cost_of_product() const {
        constexpr double of_chained_stage = 5e5;
        constexpr double of_launch = 1e6;
        constexpr double of_product = 2e7;
        if (!space_.pipeline().context().device().is_gpu) return 10;
        const auto values = static_cast<double>(space_.grid().cells() * space_.pipeline().fields());
        return (10 * values + of_product) /
               (values + std::max(of_chained_stage, of_launch * static_cast<double>(launches_)));
    }

    void count_explicit_step(double evaluations) {
        // So long a run can afford a trial, whatever the outlook is.
        constexpr double work_between_trials = 3e5;
        constexpr double work_of_a_wait = 20;
        const ExplicitStepper::Outlook& outlook = explicit_->outlook();
        const double before = std::exchange(counts_.work, counts_.work + evaluations + work_of_a_wait);
        counts_.radius = explicit_->spectral_radius();
        counts_.longest_substep =
            std::min(explicit_->stability_bound() / counts_.radius, std::numeric_limits<double>::max());
        counts_.explicit_cost = outlook.stages / outlook.substep;
        counts_.substep = outlook.substep;
        const double usual_products = space_.is_masked() ? 25 : 12;
        const bool looks_cheaper =
            usual_products * cost_of_product() / (substeps_per_step * outlook.accurate_substep) <
            counts_.explicit_cost;
        counts_.signs = looks_cheaper || outlook.is_erratic ? counts_.signs + 1 : 0;
        const bool is_overdue = before > std::max(work_between_trials, 2 * counts_.work_at_trial);
        counts_.is_switch_due =
            is_overdue || (before > counts_.work_at_trial && counts_.signs >= (looks_cheaper ? 3 : 50));
    }

    void count_implicit_step(double products, double dt) {
        counts_.products += products;
        counts_.span += dt;
        if (++counts_.steps % window != 0) return;
        const double span = std::exchange(counts_.span, 0);
        const double cost = std::exchange(counts_.products, 0) * cost_of_product() / span;
        const double radius = counts_.radius > 0 ? counts_.radius : 1 / safe_.grid_time;
        counts_.substep = span / window / substeps_per_step;
        if (counts_.longest_substep > 0) counts_.substep = std::min(counts_.substep, counts_.longest_substep);
        const double likely_cost = (2 + std::sqrt(radius * counts_.substep / 0.65)) / counts_.substep;
        counts_.is_switch_due =
            counts_.steps > window && cost / 1.3 > std::max(likely_cost, counts_.explicit_cost);
    }

    Space& space_;
    DeviceModel& model_;
    /// One of these two exists at a time.
    std::unique_ptr<ExplicitStepper> explicit_;
    std::unique_ptr<Stepper> implicit_;
    std::size_t launches_;  ///< Of an explicit stage.

    Scenario scenario_;
    SafeStep safe_;
    StateFigures figures_;
    const Scheme* later_scheme_ = nullptr;
    Counts counts_;
};

}  // namespace

std::unique_ptr<Stepper> make_switching_stepper(Space& space, DeviceModel& model) {
    return std::make_unique<SwitchingStepper>(space, model);
}

}  // namespace spinodal
