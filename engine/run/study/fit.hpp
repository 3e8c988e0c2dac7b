#pragma once

#include "engine/run/study/fit_data.hpp"
#include "engine/run/study/fit_unknowns.hpp"
#include "engine/run/study/progress.hpp"
#include "engine/support/text/json.hpp"

namespace spinodal {

/// The values of some keys with which a model comes nearest to data, in the sense of least squares.
struct Fit {
    Scenario scenario;  ///< With those values.
    /// With their standard errors, which are infinite where the data cannot fix them.
    std::vector<Unknown> unknowns;
    /// Changes that the data cannot tell from none, each as a sentence.
    std::vector<std::string> undetermined = {};
    double residual = 0;  ///< The root mean square of the model less the data.
    int runs = 0;
    bool has_converged = false;

    Json json() const;
    std::vector<std::string> lines() const;
};

/// By the method of Levenberg and Marquardt. `show` gets the model's values whenever they have come nearer.
/// Throws Stopped, or an InputError.
Fit fit(
    const std::shared_ptr<Context>& context, const Scenario& scenario, const FitData& data,
    const std::vector<std::string>& keys, const Observer& observer,
    const std::function<void(const std::vector<double>& predicted)>& show = [](const std::vector<double>&) {
    });

}  // namespace spinodal
