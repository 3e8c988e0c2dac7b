#include "engine/io/table/foreign_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/io/table/instrument_notes.hpp"
#include "engine/support/error.hpp"
#include "engine/support/system/file.hpp"
#include "engine/support/text/pattern.hpp"

namespace spinodal {
namespace {

using Texts = std::vector<std::string>;

/// A row like the model, but for a cell that is missing or mistyped. A line of units may hold a 1 too.
bool is_marred_row(const Line& line, const Line& model, bool under_heading) {
    const auto is_value = [](std::string_view cell) { return is_number(cell) && cell != "1"; };
    return !line.is_comment && line.cells.size() == model.cells.size() &&
           (is_number(line.cells[0]) || (under_heading && std::ranges::any_of(line.cells, is_value)));
}

/// Between spaces, a heading may have more words than there are columns. Wider gaps may tell them apart, and
/// otherwise only the first word is sure of its column.
Texts fitted(const Line& heading, std::size_t columns) {
    if (heading.cells.size() <= columns) return heading.cells;
    Texts cells = Pattern(R"(\s\s+|\t|\s*[,;|]\s*)").split(heading.text);
    if (cells.size() == columns) return cells;
    cells = {heading.cells.front()};
    cells.resize(columns);
    return cells;
}

/// The headings in a sentence such as "The 2 columns are | q | I |", whatever separates the cells below it.
void unfold_sentence(Line& line, std::size_t columns) {
    Texts parts = Pattern(R"(\s*\|[\s,;]*)").split(line.text);
    if (parts.size() != columns + 2 || parts.front().empty() || !parts.back().empty()) return;
    line.cells.assign(parts.begin() + 1, parts.end() - 1);
}

}  // namespace

std::string table_contents(const std::filesystem::path& path) {
    try {
        InputFile file(path);
        if (constexpr std::size_t most = ForeignTable::most_mebibytes << 20; file.size() <= most)
            return file.read(most);
    } catch (const InputError& error) {
        throw InputError(fmt::format("Cannot open {}: {}", path.string(), error.what()));
    }
    throw InputError(
        fmt::format("{} is over {} MiB, the most for a table.", path.string(), ForeignTable::most_mebibytes));
}

ForeignTable::ForeignTable(const std::filesystem::path& path, std::string_view contents,
                           const std::string& decimal)
    : cells_(contents, decimal, path.string() + ", ") {
    std::vector<Line> above;
    for (Line& line : without_instrument_notes(std::exchange(cells_.lines, {}))) {
        // A heading within the table is a repeat of the first, or starts another run.
        if (!rows_.empty() && (line.is_comment || std::ranges::count(above, line.cells, &Line::cells) > 0))
            continue;
        (!line.is_comment && (!rows_.empty() || holds_data(line)) ? rows_ : above).push_back(std::move(line));
    }
    const auto upper_half = std::span(rows_).first((rows_.size() + 1) / 2);
    const Line usual =
        rows_.empty() ? Line() : *std::find_if(upper_half.rbegin(), upper_half.rend(), holds_data);
    const auto is_footer = [&](const Line& line) {
        return holds_data(line) ? is_number(line.cells[0]) != is_number(usual.cells[0])
                                : !is_marred_row(line, usual, false);
    };
    while (!rows_.empty() && is_footer(rows_.back())) rows_.pop_back();
    if (rows_.empty())
        throw InputError(
            fmt::format("{} has no line with two numbers. Save it as CSV, with a column for each quantity.",
                        path.string()));

    const auto is_under_heading = [&] {
        return above.size() > 1 && above.end()[-2].cells.size() == above.back().cells.size();
    };
    for (; !above.empty() && is_marred_row(above.back(), rows_.front(), is_under_heading()); above.pop_back())
        rows_.push_back(std::move(above.back()));
    // The first row may lack its last cells.
    const bool heading_fits_usual = !above.empty() && above.back().cells.size() == usual.cells.size();
    const Texts first = heading_fits_usual && rows_.front().cells.size() < usual.cells.size()
                            ? usual.cells
                            : rows_.front().cells;
    std::ranges::sort(rows_, {}, &Line::number);
    name_columns(std::move(above), first);
    cells_.find_decimal_mark(rows_);
}

void ForeignTable::name_columns(std::vector<Line> above, const Texts& first) {
    if (!above.empty()) unfold_sentence(above.back(), first.size());
    // The heading may be followed by a line of units, and may leave a column of labels unnamed.
    const auto width = [](const Texts& cells) { return std::ssize(cells) - std::ranges::count(cells, ""); };
    const auto is_heading = [&](const Line& line) {
        return width(line.cells) >=
                   std::max<std::ptrdiff_t>(2, std::ranges::count_if(first, is_number) - 1) &&
               std::ssize(line.cells) >= width(first);
    };
    const auto headings = [&](const Line& line) {
        return cells_.separator == ' ' ? fitted(line, first.size()) : line.cells;
    };
    auto heading = std::find_if(above.rbegin(), above.rend(), is_heading);
    if (heading == above.rend() && cells_.separator == ',' && !above.empty() &&
        width(above.back().cells) >= 2)
        heading = above.rbegin();
    has_headings_ = heading != above.rend();

    names_.resize(first.size());
    for (auto line = heading; line != above.rend() && line - heading < 2 && is_heading(*line); ++line) {
        const Texts parts = headings(*line);
        for (std::size_t i = 0; i < std::min(names_.size(), parts.size()); ++i)
            names_[i] = parts[i] + (parts[i].empty() || names_[i].empty() ? "" : "\n") + names_[i];
    }
    for (std::size_t i = 0; i < names_.size(); ++i) {
        if (names_[i].empty()) names_[i] = fmt::format("column {}", i + 1);
    }
    const std::size_t columns = has_headings_ ? headings(*heading).size() : first.size();
    for (const Line& row : rows_) {
        if (row.cells.size() > columns &&
            !std::ranges::all_of(std::span(row.cells).subspan(columns), &std::string::empty))
            cells_.refuse(row, static_cast<int>(columns),
                          "lies beyond the last column. Is a decimal comma also the separator?");
    }
}

std::vector<std::vector<double>> ForeignTable::numbers(const std::vector<int>& columns) const {
    std::vector<std::vector<double>> lists;
    for (const int column : columns) {
        std::vector<double>& list = lists.emplace_back();
        for (const Line& row : rows_) list.push_back(cells_.number(row, column));
    }
    return lists;
}

}  // namespace spinodal
