#pragma once

#include <filesystem>

#include "engine/io/table/cells.hpp"

namespace spinodal {

/// All bytes of a file that is no larger than a table may be. Throws an InputError that names it.
std::string table_contents(const std::filesystem::path& path);

/// Columns of numbers under their headings, from anybody's CSV file.
class ForeignTable {
public:
    static constexpr std::size_t most_mebibytes = 256;

    /// `decimal` is as for Cells. Throws an InputError that names the file.
    explicit ForeignTable(const std::filesystem::path& path, const std::string& decimal = {})
        : ForeignTable(path, table_contents(path), decimal) {}
    /// The same, for a file that has been read.
    ForeignTable(const std::filesystem::path& path, std::string_view contents, const std::string& decimal);

    /// The headings of the columns; "column 2" where there is none.
    const std::vector<std::string>& names() const { return names_; }
    bool has_headings() const { return has_headings_; }

    /// Some columns, each cell as Cells::number() reads it.
    std::vector<std::vector<double>> numbers(const std::vector<int>& columns) const;

private:
    void name_columns(std::vector<Line> above, const std::vector<std::string>& first);

    Cells cells_;
    std::vector<std::string> names_;
    bool has_headings_ = false;
    std::vector<Line> rows_;
};

}  // namespace spinodal
