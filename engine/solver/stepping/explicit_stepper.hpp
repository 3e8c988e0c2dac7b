#pragma once

#include "engine/model/equations/events.hpp"
#include "engine/solver/stepping/controller.hpp"
#include "engine/solver/stepping/spectral_radius.hpp"
#include "engine/solver/stepping/stepper.hpp"

namespace spinodal {

/// Takes steps with Chebyshev's method: fixed ones, or those of a Controller.
///
/// An adaptive step is three equal substeps, whose third difference is their error. Unlike a difference of
/// rates, that does not magnify round-off by the stiffness. While the steps are steady and short beside the
/// time, one step has up to four such triples, so that the host waits less often.
class ExplicitStepper : public Stepper {
public:
    /// What the latest step says about the cost of going on.
    struct Outlook {
        int stages = 0;
        double substep = 0;
        double accurate_substep = 0;  ///< One that the error would allow, were there no limit to the stages.
        bool is_erratic = false;      ///< See Controller::Judgement.
    };

    ExplicitStepper(Space& space, DeviceModel& model);

    void warm_up() override;
    void restart(const Scenario& scenario, const SafeStep& safe, Change change) override;
    void resolve(Scenario& scenario, const StepClock& clock) const override;
    std::string scheme() const override { return "chebyshev"; }
    bool is_adaptive() const override { return tolerance_.has_value(); }

    std::optional<Effort> advance(Buffer& state, Buffer& fields, StepClock& clock, std::int64_t steps,
                                  double stop, const Vet& vet) override;
    const Buffer* fields_before(const Buffer& state, double share) override;
    void exchange(const Archive& whole) override;

    std::size_t values_kept() const override { return method_.schedule().values_kept(); }

    const Outlook& outlook() const { return outlook_; }
    double spectral_radius() const { return radius_.value(); }
    std::size_t launches() const { return method_.launches(); }
    /// The most that a substep times the spectral radius can be.
    double stability_bound() const { return method_.stability_bound(method_.most_stages()); }

private:
    void adaptive_step(Buffer& state, StepClock& clock, double stop, const Vet& vet);
    void fixed_step(Buffer& state, StepClock& clock, double stop, const Vet& vet);
    /// The substep that costs least for each time, up to that one.
    double cheapest_substep(double most) const;
    /// From the sizes that are under way.
    Controller::Judgement judge(int substeps, int stages, double substep);
    void renew_radius_if_due(Buffer& state, double time);
    /// The caller's verdict on the method's result, as the state at that time.
    Failure vetted(double time, const Vet& vet);

    Space& space_;
    DeviceModel& model_;
    StateAlgebra algebra_;
    Chebyshev method_;
    SpectralRadius radius_;
    Controller controller_;
    Events events_;
    std::optional<double> tolerance_;
    int dealias_ = 0;
    int most_triples_ = 1;

    bool has_started_ = false;
    int triples_ = 1;  ///< Of the next step, at most.
    Effort effort_;
    Outlook outlook_;
};

}  // namespace spinodal
