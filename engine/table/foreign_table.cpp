#include "engine/table/foreign_table.hpp"

#include <fmt/format.h>

#include <QFile>
#include <QRegularExpression>
#include <algorithm>
#include <utility>

#include "engine/error.hpp"

namespace spinodal {
namespace {

std::string contents_of(const std::filesystem::path& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw InputError(fmt::format("Cannot open {}: {}", path.string(), file.errorString().toStdString()));
    if (std::cmp_greater(file.size(), ForeignTable::most_mebibytes << 20))
        throw InputError(fmt::format("{} is over {} MiB, the most for a table.", path.string(),
                                     ForeignTable::most_mebibytes));
    return file.readAll().toStdString();
}

/// A row like the model, but for a cell that is missing or mistyped. A line of units may hold a 1 too.
bool is_marred_row(const Line& line, const Line& model, bool under_heading) {
    const auto is_value = [](const QString& cell) { return is_number(cell) && cell != "1"; };
    return !line.is_comment && line.cells.size() == model.cells.size() &&
           (is_number(line.cells[0]) || (under_heading && std::ranges::any_of(line.cells, is_value)));
}

/// Between spaces, a heading may have more words than there are columns. Wider gaps may tell them apart, and
/// otherwise only the first word is sure of its column.
QStringList fitted(const Line& heading, qsizetype columns) {
    if (heading.cells.size() <= columns) return heading.cells;
    QStringList cells = heading.text.split(QRegularExpression(R"(\s\s+|\t|\s*[,;|]\s*)"));
    if (cells.size() == columns) return cells;
    cells = heading.cells.first(1);
    cells.resize(columns);
    return cells;
}

}  // namespace

ForeignTable::ForeignTable(const std::filesystem::path& path, const std::string& decimal)
    : cells_(contents_of(path), decimal, path.string() + ", ") {
    std::vector<Line> above;
    for (Line& line : std::exchange(cells_.lines, {})) {
        // A heading within the table is a repeat of the first, or starts another run.
        if (!rows_.empty() && (line.is_comment || std::ranges::count(above, line.cells, &Line::cells) > 0))
            continue;
        (!line.is_comment && (!rows_.empty() || holds_data(line)) ? rows_ : above).push_back(std::move(line));
    }
    const Line usual = rows_.empty() ? Line() : rows_[(rows_.size() - 1) / 2];
    const auto is_footer = [&](const Line& line) {
        return holds_data(line) ? is_number(line.cells[0]) != is_number(usual.cells[0])
                                : !is_marred_row(line, usual, false);
    };
    while (!rows_.empty() && is_footer(rows_.back())) rows_.pop_back();
    if (rows_.empty())
        throw InputError(fmt::format(
            "{} has no line with two numbers. Save it as CSV, with a column each for time and energy.",
            path.string()));

    const auto is_under_heading = [&] {
        return above.size() > 1 && above.end()[-2].cells.size() == above.back().cells.size();
    };
    for (; !above.empty() && is_marred_row(above.back(), rows_.front(), is_under_heading()); above.pop_back())
        rows_.push_back(std::move(above.back()));
    const QStringList first = rows_.front().cells;
    std::ranges::sort(rows_, {}, &Line::number);
    name_columns(std::move(above), first);
    cells_.find_decimal_mark(rows_);
}

void ForeignTable::name_columns(std::vector<Line> above, const QStringList& first) {
    // The heading may be followed by a line of units, and may leave a column of labels unnamed.
    const auto width = [](const QStringList& cells) { return cells.size() - cells.count(QString()); };
    const auto is_heading = [&](const Line& line) {
        return width(line.cells) >= std::max<qsizetype>(2, std::ranges::count_if(first, is_number) - 1) &&
               line.cells.size() >= width(first);
    };
    const auto headings = [&](const Line& line) {
        return cells_.separator == ' ' ? fitted(line, first.size()) : line.cells;
    };
    auto heading = std::find_if(above.rbegin(), above.rend(), is_heading);
    if (heading == above.rend() && cells_.separator == ',' && !above.empty() &&
        width(above.back().cells) >= 2)
        heading = above.rbegin();
    has_headings_ = heading != above.rend();

    std::vector<QStringList> lines;
    for (auto line = heading; line != above.rend() && line - heading < 2 && is_heading(*line); ++line)
        lines.push_back(headings(*line));
    for (int i = 0; i < first.size(); ++i) {
        QStringList parts;
        for (const QStringList& line : lines) parts.prepend(line.value(i));
        parts.removeAll(QString());
        names_ << (parts.empty() ? QString("column %1").arg(i + 1) : parts.join('\n'));
    }
    const qsizetype columns = has_headings_ ? headings(*heading).size() : first.size();
    for (const Line& row : rows_) {
        if (row.cells.size() > columns && !row.cells.mid(columns).join("").isEmpty())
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
