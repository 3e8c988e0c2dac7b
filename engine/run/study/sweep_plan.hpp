#pragma once

#include <functional>

#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// The runs of a sweep: every combination of the values of some keys, each with several seeds.
class SweepPlan {
public:
    /// Gives the scenario with these "key=value" overrides.
    using Loader = std::function<Scenario(const std::vector<std::string>&)>;
    static constexpr std::size_t most_runs = 100'000;

    /// One combination.
    struct Point {
        std::vector<std::string> values;
        std::string name;                  ///< "kappa=2, mean=0.1"; empty where nothing varies.
        std::optional<Scenario> scenario;  ///< None where the values are refused,
        std::string error;                 ///< for this reason.
    };
    struct Run {
        std::size_t point;
        std::int64_t seed;
        std::string folder;
    };

    /// Each of `varied` reads "KEY=V1,V2". Throws an InputError, also where no combination is sound.
    SweepPlan(const Loader& load, const std::vector<std::string>& varied, std::int64_t seeds);

    const std::vector<std::string>& keys() const { return keys_; }
    const std::vector<Point>& points() const { return points_; }
    const std::vector<Run>& runs() const { return runs_; }
    /// That of the first sound point.
    const Scenario& scenario() const;

private:
    void add_points(const Loader& load, const std::vector<std::vector<std::string>>& lists,
                    std::size_t count);

    std::vector<std::string> keys_;
    std::vector<Point> points_;
    std::vector<Run> runs_;
};

}  // namespace spinodal
