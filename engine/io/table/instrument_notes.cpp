#include "engine/io/table/instrument_notes.hpp"

#include <algorithm>

namespace spinodal {
namespace {

/// Lines of data that follow each other and look alike: those from `first` to before `end`.
struct Block {
    std::size_t first = 0;
    std::size_t end = 0;
    std::size_t cells = 0;
    std::ptrdiff_t words = 0;  ///< The cells that are neither a number nor blank.

    std::size_t size() const { return end - first; }
    bool is_like(const Block& other) const { return cells == other.cells && words == other.words; }
};

/// A block of so many lines is a table, whatever it looks like, and is never left out.
constexpr std::size_t longer_than_notes = 8;

bool is_data(const Line& line) {
    return !line.is_comment && holds_data(line);
}

std::vector<Block> blocks_of(const std::vector<Line>& lines) {
    const auto is_word = [](std::string_view cell) { return !is_number(cell) && !is_blank(cell); };
    std::vector<Block> blocks;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (!is_data(lines[i])) continue;
        const Block own{i, i + 1, lines[i].cells.size(), std::ranges::count_if(lines[i].cells, is_word)};
        if (!blocks.empty() && blocks.back().end == i && blocks.back().is_like(own)) {
            ++blocks.back().end;
        } else {
            blocks.push_back(own);
        }
    }
    return blocks;
}

/// The place of the first row. Odd rows above the first block of the table count where a heading fits them.
std::size_t first_row(const std::vector<Line>& lines, const std::vector<Block>& blocks, const Block& body) {
    const auto opens_table = [&](const Block& block) {
        if (block.size() >= longer_than_notes) return true;
        // A single row may stand apart from the next ones, unless it is the last of some notes.
        const bool follows_data = block.first > 0 && is_data(lines[block.first - 1]);
        return block.is_like(body) && (block.size() > 1 || (!follows_data && (&block)[1].is_like(body)));
    };
    const Block& opening = *std::ranges::find_if(blocks, opens_table);
    std::size_t first = opening.first;
    while (first > 0 && is_data(lines[first - 1])) --first;
    if (first == 0) return opening.first;
    const std::size_t headings = lines[first - 1].cells.size();
    const bool fits = headings == opening.cells ||
                      (headings > opening.cells &&
                       std::ranges::all_of(std::span(lines).subspan(first, opening.first - first),
                                           [&](const Line& line) { return line.cells.size() == headings; }));
    return fits && !is_number(lines[first - 1].cells[0]) ? first : opening.first;
}

/// The place after the last row: the first line of words after the last block of the table.
std::size_t end_of_rows(const std::vector<Line>& lines, const std::vector<Block>& blocks, const Block& body) {
    std::size_t end = std::find_if(blocks.rbegin(), blocks.rend(), [&](const Block& block) {
                          return block.is_like(body) || block.size() >= longer_than_notes;
                      })->end;
    const auto may_be_row = [&](const Line& line) {
        return line.is_comment || is_number(line.cells[0]) || line.cells.size() == body.cells;
    };
    while (end < lines.size() && may_be_row(lines[end])) ++end;
    return end;
}

}  // namespace

std::vector<Line> without_instrument_notes(std::vector<Line> lines) {
    const std::vector<Block> blocks = blocks_of(lines);
    const auto body = std::max_element(blocks.rbegin(), blocks.rend(),
                                       [](const Block& a, const Block& b) { return a.size() < b.size(); });
    if (body == blocks.rend() || body->size() < 2) return lines;
    const std::size_t first = first_row(lines, blocks, *body);
    lines.resize(end_of_rows(lines, blocks, *body));

    // Headings stand below the last note. A line as wide as the rows may be a heading or a mistyped row.
    const auto is_note = [&](const Block& block) {
        return block.end <= first && (block.end < first || block.cells != body->cells);
    };
    if (const auto last = std::find_if(blocks.rbegin(), blocks.rend(), is_note); last != blocks.rend())
        lines.erase(lines.begin(), lines.begin() + static_cast<std::ptrdiff_t>(last->end));
    return lines;
}

}  // namespace spinodal
