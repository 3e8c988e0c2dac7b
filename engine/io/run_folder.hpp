#pragma once

#include <QFile>
#include <filesystem>

#include "engine/runtime/simulation.hpp"

namespace spinodal {

/// The folder that `spinodal run` fills. Rows and snapshots reach the disk as they come.
class RunFolder {
public:
    /// Makes the folder if need be, and checks that it can be written and, unless `overwrite`, that it holds
    /// no results. Earlier results stay until start().
    RunFolder(std::filesystem::path folder, std::vector<std::string> fields, bool overwrite);

    /// Replaces earlier results with the scenario and the first row.
    void start(const Simulation& simulation);

    /// Adds the current state's row, unless it has one, and its snapshot at an output time.
    void record(const Simulation& simulation);

    void finish(const Simulation& simulation, double stepping_seconds, double wall_seconds,
                const std::string& error);

private:
    std::vector<std::filesystem::path> earlier_results() const;
    void append(const std::string& line);

    std::filesystem::path folder_;
    std::vector<std::string> fields_;
    QFile energy_;
    std::int64_t recorded_step_ = -1;
    std::string index_ = "index,time,step,file\n";
    int snapshots_ = 0;
};

}  // namespace spinodal
