#pragma once

#include <QListWidget>
#include <filesystem>

#include "engine/run/study/sweep_plan.hpp"

namespace spinodal {

/// A picture of each run of a sweep, which appears once that is finished.
class SweepThumbnails : public QListWidget {
public:
    /// A click gives the checkpoint of a finished run, and for any other an empty path and its scenario.
    using Opener = std::function<void(const QString& checkpoint, const Scenario& scenario)>;

    explicit SweepThumbnails(Opener open);

    void show_plan(std::filesystem::path folder, std::shared_ptr<const SweepPlan> plan);
    /// Looks for runs that have ended since.
    void refresh();

private:
    std::filesystem::path folder_;
    std::shared_ptr<const SweepPlan> plan_;
};

}  // namespace spinodal
