#pragma once

#include <string>
#include <vector>

#include "engine/model/equations/equation_system.hpp"

namespace spinodal {

/// How small waves exp(ikx + λt) on uniform fields behave. Of the several λ at one k, it takes the one that
/// grows fastest.
struct Dispersion {
    struct Branch {
        std::string direction;          ///< Such as "along x"; empty where all directions agree.
        std::vector<double> growth;     ///< Re λ
        std::vector<double> frequency;  ///< |Im λ|
    };
    struct Peak {
        double k = 0;
        double growth = 0;
        double frequency = 0;
    };

    std::vector<double> k;  ///< From 0 to a little beyond the waves that grow, or to the grid's finest.
    std::vector<Branch> branches;
    std::optional<Peak> fastest;  ///< Where any wave grows.
    std::string verdict;          ///< For a newcomer.
};

/// About those values of the fields, at the system's time.
Dispersion dispersion_of(const EquationSystem& system, std::span<const double> means);

}  // namespace spinodal
