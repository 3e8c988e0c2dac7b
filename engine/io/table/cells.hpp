#pragma once

#include <span>

#include "engine/support/text/words.hpp"

namespace spinodal {

/// A line of a text table.
struct Line {
    int number = 0;
    std::vector<std::string> cells;
    bool is_comment = false;
    std::string text = {};  ///< Kept for comments and for lines that do not start with a number.
};

/// Text cut into cells, in any of the ways that programs and spreadsheets save a table.
struct Cells {
    /// `decimal` is "point", "comma", or empty where the text must show which it is. Errors start with
    /// `prefix`.
    Cells(std::string_view bytes, std::string decimal, std::string prefix);

    /// Settles the decimal mark: the first cell of those rows that reads one way only decides.
    void find_decimal_mark(std::span<const Line> rows);

    /// An empty cell is NaN. Throws an InputError where it is no number, and an OpenChoice where it might be
    /// either of two.
    double number(const Line& line, int column) const;

    [[noreturn]] void refuse(const Line& line, int column, const std::string& problem) const;

    char separator;           ///< A space stands for any run of blanks.
    std::vector<Line> lines;  ///< Without the empty ones.

private:
    std::string place_of(const Line& line, int column) const;

    std::string decimal_;
    std::string prefix_;
};

/// With either decimal mark.
bool is_number(std::string_view cell);
/// Empty, or a word for a missing value.
bool is_blank(std::string_view cell);
/// Whether it has two numbers or more.
bool holds_data(const Line& line);

}  // namespace spinodal
