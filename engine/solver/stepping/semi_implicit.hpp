#pragma once

#include "engine/solver/problem/device_model.hpp"
#include "engine/solver/problem/device_schedule.hpp"
#include "engine/solver/problem/space.hpp"

namespace spinodal {

/// The first-order scheme with the stiff part of each rate implicit, and the rest explicit.
class SemiImplicit {
public:
    struct Settings {
        double stabilizer = 0;
        std::vector<double> curvatures = {};  ///< The f″ of each field's phases, for the noise.
        int dealias = 0;                      ///< Keeps the modes with |m| < N/dealias; 0 keeps all.
        std::int64_t seed = 0;
        std::int64_t part = 0;  ///< Of a step that is taken in parts, each of which has its own noise.
        int cg_cap = 500;       ///< Stiff walls need an iterative solve.
        double cg_tolerance = 1e-4;
        /// For the solves within the equations, which start from a guess that is of second order in the step.
        double solve_tolerance = 0.1;
    };

    virtual ~SemiImplicit() = default;

    /// Enqueues `count` steps of size dt, numbered on from `step`. A caller that changes the state or the
    /// dealiasing runs another pass before the next call. Throws StepFailed.
    virtual void advance(Buffer& state, std::int64_t step, std::int64_t count, double dt,
                         const Settings& settings) = 0;
    /// Straight after advance(): the fields of its state.
    virtual void finish(const Buffer& state, Buffer& fields) = 0;
    /// The one that holds those solves, if there can be any.
    virtual DeviceSchedule* schedule() { return nullptr; }
};

std::unique_ptr<SemiImplicit> make_semi_implicit(Space& space, const DeviceModel& model);

}  // namespace spinodal
