// Arrays as text: a matrix with a line for each row, or a list of points under the headings x, y, z.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "engine/io/raster/decoders.hpp"
#include "engine/io/table/foreign_table.hpp"
#include "engine/support/text/pattern.hpp"

namespace spinodal {
namespace {

/// Without the empty cells that a last separator leaves.
int width_of(const Line& line) {
    auto width = static_cast<int>(line.cells.size());
    while (width > 0 && line.cells[width - 1].empty()) --width;
    return width;
}

/// Whether its cells, from that one on, are 0, 1, 2 … or 1, 2, 3 …
bool counts_columns(const Line& line, int first) {
    const int start = entry_at(line.cells, first) == "1" ? 1 : 0;
    for (int i = first; i < width_of(line); ++i) {
        if (line.cells[i] != std::to_string(start + i - first)) return false;
    }
    return width_of(line) > first + 1;
}

class TextArray {
public:
    TextArray(std::string_view bytes, const std::string& decimal) : cells_(bytes, decimal, {}) {
        for (Line& line : std::exchange(cells_.lines, {}))
            (line.is_comment ? above_ : rows_).push_back(std::move(line));
        if (rows_.empty() || std::ranges::none_of(rows_[rows_.size() / 2].cells, is_number))
            throw InputError("it is no picture or array of a known format, and no table of numbers");
        drop_headings();
        cells_.find_decimal_mark(rows_);
        for (const Line& row : rows_) width_ = std::max(width_, width_of(row));
        // Units, which may be dashes.
        if (!coordinate_columns().empty() && std::ranges::none_of(rows_.front().cells, is_number))
            rows_.erase(rows_.begin());
        for (const Line& row : rows_) {
            if (std::ssize(row.cells) < width_)
                throw InputError(fmt::format("line {} has {} values, but others have {}", row.number,
                                             width_of(row), width_));
        }
    }

    /// The columns that hold x, y and z, as far as there are such headings.
    std::vector<int> coordinate_columns() const {
        std::vector<int> columns;
        for (const char axis : {'x', 'y', 'z'}) {
            const Pattern name(fmt::format(R"((?i)^{}(\s*[(\[].*)?$)", axis));
            const auto heading =
                std::ranges::find_if(headings_, [&](const std::string& text) { return name.is_in(text); });
            const std::ptrdiff_t column = heading - headings_.begin();
            if (heading == headings_.end() || column >= width_ || std::ssize(columns) + first_ + 1 == width_)
                break;
            columns.push_back(static_cast<int>(column));
        }
        return columns;
    }

    std::vector<std::pair<int, std::string>> value_columns() const {
        std::vector<std::pair<int, std::string>> columns;
        const std::vector<int> coordinates = coordinate_columns();
        for (int i = first_; i < width_; ++i) {
            const auto has_number = [&](const Line& row) { return is_number(row.cells[i]); };
            if (std::ranges::count(coordinates, i) == 0 && std::ranges::any_of(rows_, has_number))
                columns.emplace_back(i, i < std::ssize(headings_) ? headings_[i] : std::to_string(i + 1));
        }
        return columns;
    }

    Raster matrix() const {
        const std::size_t rows = rows_.size();
        const auto columns = static_cast<std::size_t>(width_ - first_);
        Raster raster = rows == 1 || columns == 1 ? shaped({rows * columns}) : shaped({rows, columns});
        for (const Line& row : rows_) {
            for (int i = first_; i < width_; ++i) raster.values.push_back(cells_.number(row, i));
        }
        raster.warning = warning_;
        return raster;
    }

    /// The points may come in any order, but must be those of an even grid.
    Raster points(int column) const {
        const std::vector<int> coordinates = coordinate_columns();
        Raster raster{
            .axes = static_cast<int>(coordinates.size()), .values = {}, .calibration = {{}, {}, true}};
        std::vector<std::size_t> cells(rows_.size());
        for (int axis = 0; axis < raster.axes; ++axis) {
            std::vector<double> places;
            for (const Line& row : rows_) {
                places.push_back(cells_.number(row, coordinates[axis]));
                if (std::isnan(places.back())) cells_.refuse(row, coordinates[axis], "is no coordinate");
            }
            std::vector<double> ticks = places;
            std::ranges::sort(ticks);
            ticks.erase(std::unique(ticks.begin(), ticks.end()), ticks.end());
            const double spacing =
                ticks.size() > 1 ? (ticks.back() - ticks.front()) / static_cast<double>(ticks.size() - 1) : 1;
            for (std::size_t i = 0; i < places.size(); ++i) {
                const double index = (places[i] - ticks.front()) / spacing;
                if (!(std::abs(index - std::round(index)) < 0.05)) refuse_points();
                cells[i] += raster.count() * std::llround(index);
            }
            raster.size.at(axis) = ticks.size();
            raster.calibration.spacing.push_back(spacing);
            if (raster.count() > rows_.size()) refuse_points();
        }
        raster.values.resize(raster.count());
        std::vector<bool> seen(raster.count());
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            if (seen[cells[i]]) refuse_points();
            seen[cells[i]] = true;
            raster.values[cells[i]] = cells_.number(rows_[i], column);
        }
        while (raster.axes > 1 && raster.size.at(raster.axes - 1) == 1) --raster.axes;
        return raster;
    }

private:
    /// Titles and headings go. A line that is as wide as the rest and holds a number is a row, however
    /// marred.
    void drop_headings() {
        const int usual = width_of(rows_[rows_.size() / 2]);
        const auto is_row = [&](const Line& line) {
            const auto is_value = [](std::string_view cell) {
                return is_number(cell) || (!cell.empty() && is_blank(cell));
            };
            const auto values = std::ranges::count_if(line.cells, is_value);
            const bool labelled = line.cells[0].empty() && counts_columns(line, 1);
            return !labelled &&
                   (values == width_of(line) || (std::ranges::any_of(line.cells, is_number) &&
                                                 (width_of(line) == usual || 2 * values > usual)));
        };
        auto first = std::ranges::find_if(rows_, is_row);
        if (first == rows_.end()) throw InputError("it holds no values");
        const auto has_fraction = [](const Line& line) {
            return std::ranges::any_of(line.cells, [](const std::string& cell) {
                return cell.find_first_of(".,") != std::string::npos;
            });
        };
        if (counts_columns(*first, 0) && first->cells[0] == "0" &&
            std::any_of(first + 1, rows_.end(), has_fraction)) {
            warning_ = "starts with the row 0, 1, 2 …, which is taken for headings.";
            ++first;
        }
        std::erase_if(above_, [&](const Line& line) { return line.number > first->number; });
        above_.insert(above_.end(), rows_.begin(), first);
        rows_.erase(rows_.begin(), first);

        // The first of the lines that have a cell for each column, since units may follow.
        const auto heading = std::ranges::find_if(above_, [&](const Line& line) {
            const bool starts_with_x = line.text.find_first_of("xX") == 0;
            return width_of(line) == usual ? !line.is_comment || starts_with_x
                                           : starts_with_x && width_of(line) > usual &&
                                                 width_of(line) == std::ssize(rows_.front().cells);
        });
        if (heading != above_.end()) headings_ = heading->cells;
        if (heading != above_.end()) width_ = width_of(*heading);
        if (!headings_.empty() && headings_[0].empty()) first_ = 1;  // Above the labels of the rows.
    }

    [[noreturn]] static void refuse_points() {
        throw InputError("its coordinates are not those of an even grid with each point listed once");
    }

    Cells cells_;
    std::vector<Line> above_;
    std::vector<Line> rows_;
    std::vector<std::string> headings_;
    int first_ = 0;  ///< The first column of values.
    int width_ = 0;
    std::string warning_;
};

}  // namespace

Parts text_parts(std::string_view bytes, const std::string& decimal) {
    if (bytes.size() > ForeignTable::most_mebibytes << 20)
        throw InputError(fmt::format("it is over {} MiB, the most for text", ForeignTable::most_mebibytes));
    const auto array = std::make_shared<const TextArray>(bytes, decimal);
    if (array->coordinate_columns().empty()) return {{{}, [array] { return array->matrix(); }}};
    Parts parts;
    for (const auto& [column, name] : array->value_columns())
        parts.push_back({name, [array, column = column] { return array->points(column); }});
    return parts;
}

}  // namespace spinodal
