#pragma once

#include "engine/analysis/power_law.hpp"
#include "engine/error.hpp"
#include "engine/table/foreign_table.hpp"

namespace spinodal {

/// Another run's energy against time, to draw beside this one's.
struct Overlay {
    std::string name;
    Series energy;
};

/// The headings do not tell which columns to take.
class AmbiguousColumns : public InputError {
public:
    AmbiguousColumns(const std::string& message, std::vector<std::string> names)
        : InputError(message), names_(std::move(names)) {}
    const std::vector<std::string>& names() const { return names_; }

private:
    std::vector<std::string> names_;
};

/// From the folder of a run, a checkpoint or a CSV file. Where the time starts again, so does the curve.
/// `columns` are the headings or numbers, from 1, of time and energy; without them they are looked for.
/// `decimal` is as for Cells.
std::vector<Overlay> read_overlays(const std::filesystem::path& given,
                                   const std::vector<std::string>& columns = {},
                                   const std::string& decimal = {});

Series energy_series(const std::vector<Row>& rows);

}  // namespace spinodal
