#include "engine/io/table/cells.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "engine/support/error.hpp"
#include "engine/support/text/pattern.hpp"
#include "engine/support/text/unicode.hpp"

namespace spinodal {
namespace {

/// Quotes hold a cell together, and so do the brackets of a unit, which stays with the word before it.
std::vector<std::string> split(std::string_view whole, char separator) {
    const std::string line =
        separator == ' ' ? fmt::format("{}", fmt::join(words_of(whole), " ")) : std::string(whole);
    std::vector<std::string> cells(1);
    bool quoted = false;
    // The place after the bracket that closes one here, or else 0.
    const auto closing = [&](std::size_t at) -> std::size_t {
        const std::size_t kind = std::string_view("([{").find(line[at]);
        return quoted || kind == std::string::npos ? 0 : line.find(")]}"[kind], at) + 1;
    };
    for (std::size_t at = 0, bracket_end = 0; at < line.size(); ++at) {
        if (at >= bracket_end) bracket_end = closing(at);
        const bool before_unit = separator == ' ' && line[at] == ' ' && closing(at + 1) > 0 &&
                                 !cells.back().ends_with(']') && !cells.back().ends_with(')');
        if (line[at] == '"') {
            quoted = !quoted;
        } else if (line[at] == separator && !quoted && at >= bracket_end && !before_unit) {
            cells.emplace_back();
        } else {
            cells.back() += line[at];
        }
    }
    for (std::string& cell : cells) cell = std::string(trimmed(cell));
    return cells;
}

/// Without spaces or apostrophes between thousands, and with a plain minus and exponent.
std::string tidied(std::string_view cell) {
    static const Pattern gap(R"((?<=\d)( |'|’)(?=\d{3}(\D|$)))");
    static const Pattern minus("−");
    static const Pattern exponent("[dDE]");
    return exponent.replace(minus.replace(gap.replace(cell, ""), "-"), "e");
}

std::optional<double> parse(std::string_view cell, char decimal) {
    static const Pattern with_point(R"(^[-+]?([1-9]\d{0,2}(,\d{3})+|\d+|(?=\.\d))(\.\d*)?(e[-+]?\d+)?$)");
    // A comma at the end is a separator.
    static const Pattern with_comma(R"(^[-+]?([1-9]\d{0,2}(\.\d{3})+|\d+|(?=,\d))(,\d+)?(e[-+]?\d+)?$)");
    std::optional<double> number = decimal == '.' ? number_from<double>(cell) : std::nullopt;
    if (!number) {
        std::string text = tidied(cell);
        if (!(decimal == '.' ? with_point : with_comma).is_in(text)) return std::nullopt;
        std::erase(text, decimal == '.' ? ',' : '.');
        std::ranges::replace(text, decimal, '.');
        // It may be too small or too large for a double.
        number = number_from<double>(text).value_or(text.find("e-") != std::string::npos ? 0 : INFINITY);
    }
    return std::isfinite(*number) ? number : std::nullopt;
}

/// The separator that makes most lines hold data. A comma comes last, since it may be a decimal one.
char choose_separator(std::span<const std::string> lines, std::string_view candidates) {
    char best = candidates.ends_with(',') ? ',' : ';';
    std::ptrdiff_t most = 0;
    for (const char separator : candidates) {
        const std::ptrdiff_t count = std::ranges::count_if(
            lines.first(std::min<std::size_t>(lines.size(), 500)), [&](std::string_view line) {
                return holds_data({0, split(line.substr(0, 2000), separator)});
            });
        if (count <= most + most / 4) continue;
        best = separator;
        most = count;
    }
    return best;
}

}  // namespace

Cells::Cells(std::string_view bytes, std::string decimal, std::string prefix)
    : decimal_(std::move(decimal)), prefix_(std::move(prefix)) {
    // Unbreakable, thin and wide ones.
    static const Pattern other_spaces(R"(\xc2\xa0|\xe2\x80[\x80-\x8a\xaf]|\xe3\x80\x80)");
    const std::string all = other_spaces.replace(decoded_text(bytes), " ");
    const std::vector<std::string> texts = Pattern("\r\n|\r|\n").split(all);
    separator = choose_separator(
        texts, decimal_ == "comma" && all.find('"') == std::string::npos ? "\t;| " : "\t;| ,");
    // A spreadsheet's errors are cells.
    static const Pattern comment_mark(R"(^(\s*(?!#(N/A|DIV/0!|(REF|VALUE|NUM|NULL)!|NAME\?))([#%!@]+|//)))");
    for (int number = 0; const std::string_view text : texts) {
        const std::size_t mark = comment_mark.group_in(text).size();
        Line line{++number, split(text.substr(mark), separator), mark > 0};
        if (line.is_comment || !is_number(line.cells[0])) line.text = trimmed(text.substr(mark));
        if (!std::ranges::all_of(line.cells, &std::string::empty)) lines.push_back(std::move(line));
    }
}

void Cells::find_decimal_mark(std::span<const Line> rows) {
    for (const Line& row : rows) {
        for (const std::string& cell : row.cells) {
            if (!decimal_.empty()) return;
            if (cell.find_first_of(".,") == std::string::npos) continue;
            if (const bool point = parse(cell, '.').has_value(); point != parse(cell, ',').has_value())
                decimal_ = point ? "point" : "comma";
        }
    }
}

double Cells::number(const Line& line, int column) const {
    const std::string_view cell = entry_at(line.cells, column);
    const std::optional<double> read = parse(cell, decimal_ == "comma" ? ',' : '.');
    if (!read && is_blank(cell)) return NAN;
    if (!read)
        refuse(line, column, is_number(cell) ? "has another decimal mark than the rest" : "is not a number");
    if (decimal_.empty() && cell.find(',') != std::string::npos) {
        throw OpenChoice(place_of(line, column) + " may have a decimal mark or one for thousands",
                         OpenChoice::Topic::decimal, {"comma", "point"});
    }
    return *read;
}

void Cells::refuse(const Line& line, int column, const std::string& problem) const {
    throw InputError(place_of(line, column) + ' ' + problem);
}

std::string Cells::place_of(const Line& line, int column) const {
    return fmt::format("{}line {}: \"{}\"", prefix_, line.number,
                       first_characters(entry_at(line.cells, column), 100));
}

bool is_number(std::string_view cell) {
    return parse(cell, '.') || parse(cell, ',');
}

bool is_blank(std::string_view cell) {
    static const std::set<std::string> blanks{"",     "-",    "nan",  "-nan",    "na",     "n/a",
                                              "#n/a", "null", "none", "-1.#ind", "1.#qnan"};
    return blanks.contains(lower_case(cell));
}

bool holds_data(const Line& line) {
    int numbers = 0;
    return std::ranges::any_of(line.cells,
                               [&](std::string_view cell) { return is_number(cell) && ++numbers == 2; });
}

}  // namespace spinodal
