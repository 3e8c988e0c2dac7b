#pragma once

#include "engine/analysis/power_law.hpp"
#include "engine/io/table/roles.hpp"

namespace spinodal {

/// Another run's energy against time, to draw beside this one's.
struct Overlay {
    std::string name;
    Series energy;
};

/// From the folder of a run, a checkpoint or a CSV file. Where the time starts again, so does the curve.
/// `columns` are the headings or numbers, from 1, of time and energy; without them they are looked for.
/// `decimal` is as for Cells.
std::vector<Overlay> read_overlays(const std::filesystem::path& given,
                                   const std::vector<std::string>& columns = {},
                                   const std::string& decimal = {});

Series energy_series(const std::vector<Row>& rows);

}  // namespace spinodal
