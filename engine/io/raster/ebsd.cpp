// EBSD scans: EDAX's .ang and Oxford's .ctf. Both have a header that names the phases, and then a line for
// each point, row by row.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <utility>

#include "engine/io/raster/decoders.hpp"
#include "engine/io/raster/orientations.hpp"
#include "engine/io/table/cells.hpp"
#include "engine/support/text/pattern.hpp"
#include "engine/support/text/unicode.hpp"

namespace spinodal {
namespace {

/// In the order in which a .ctf file numbers them, each with its code in an .ang file.
constexpr std::array<std::pair<int, LatticeSymmetry>, 11> laue_groups{{{1, {1}},
                                                                       {2, {2}},
                                                                       {22, {2, true}},
                                                                       {4, {4}},
                                                                       {42, {4, true}},
                                                                       {3, {3}},
                                                                       {32, {3, true}},
                                                                       {6, {6}},
                                                                       {62, {6, true}},
                                                                       {23, {2, true, true}},
                                                                       {43, {4, true, true}}}};

class EbsdScan {
public:
    EbsdScan(std::string_view bytes, const std::string& decimal, bool is_ctf)
        : cells_(bytes, decimal, {}), is_ctf_(is_ctf) {
        if (!is_ctf) names = {"phi1", "Phi", "phi2", "x", "y", "IQ", "CI", "phase"};
        for (Line& line : std::exchange(cells_.lines, {})) {
            if (line.is_comment || names.empty()) {
                read_header(line);
            } else {
                points_.push_back(std::move(line));
            }
        }
        if (points_.empty()) throw InputError("this EBSD scan lists no points");
        if (symmetries_.empty())
            throw InputError("the header of this EBSD scan gives no phase with its symmetry");
        cells_.find_decimal_mark(points_);
        while (names.size() < points_.front().cells.size())
            names.push_back(fmt::format("column{}", names.size() + 1));
        lay_out();
    }

    std::vector<std::string> names;

    Raster column(int number) const {
        Raster raster = empty_;
        for (const std::size_t point : cell_points_)
            raster.values.push_back(cells_.number(points_[point], number));
        return raster;
    }

    Raster grains() const {
        const int first = place_of(is_ctf_ ? "Euler1" : "phi1");
        const int phases = place_of(is_ctf_ ? "Phase" : "phase");
        std::vector<Orientation> orientations;
        for (const std::size_t point : cell_points_) {
            const Line& line = points_[point];
            Orientation& own = orientations.emplace_back();
            for (int i = 0; i < 3; ++i)
                own.angles.at(i) = cells_.number(line, first + i) * (is_ctf_ ? std::numbers::pi / 180 : 1);
            // An .ang file may count its only phase as 0, and marks a failure by a confidence of −1.
            double phase = cells_.number(line, phases);
            if (!is_ctf_) phase = cells_.number(line, place_of("CI")) < 0 ? 0 : std::max(phase, 1.0);
            if (!(phase >= 0 && phase <= static_cast<double>(symmetries_.size())))
                cells_.refuse(line, phases, "is no phase of the header");
            own.phase = static_cast<int>(phase);
        }
        Raster raster = empty_;
        raster.values = grains_among(orientations, raster.size[0], symmetries_);
        return raster;
    }

private:
    void read_header(const Line& line) {
        static const Pattern ang_phase(R"(^Phase\s+(\d{1,2})\b)");
        static const Pattern ang_symmetry(R"(^Symmetry\s+(\d{1,3})\b)");
        // The sides and the angles of its cell, its name, and its Laue group.
        static const Pattern ctf_phase(R"(^[\d.,;]+\t[\d.,;]+\t[^\t]*\t(\d{1,3})\b)");
        if (is_ctf_ && line.cells[0] == "Phase") names = line.cells;
        if (const auto number = number_from<int>(ang_phase.group_in(line.text)))
            phase_ = std::max(*number, 1);
        const auto code = number_from<int>((is_ctf_ ? ctf_phase : ang_symmetry).group_in(line.text));
        if (!code) return;
        const auto group = is_ctf_ ? *code - 1 : std::ranges::find(laue_groups, *code, [](const auto& each) {
                                                     return each.first;
                                                 }) - laue_groups.begin();
        if (group < 0 || group >= std::ssize(laue_groups))
            throw InputError(
                fmt::format("line {} has the symmetry {}, which is not known", line.number, *code));
        symmetries_.resize(std::max(symmetries_.size(), phase_));
        symmetries_[phase_++ - 1] = laue_groups.at(group).second;
    }

    int place_of(const std::string& name) const {
        const auto found = std::ranges::find(names, name);
        if (found == names.end()) throw InputError("this EBSD scan has no column " + name);
        return static_cast<int>(found - names.begin());
    }

    /// Every second row of a hexagonal scan lies half a step further, and may lack its last point.
    void lay_out() {
        const int x = place_of(is_ctf_ ? "X" : "x");
        const auto at = [&](std::size_t point, int axis) { return cells_.number(points_[point], x + axis); };
        std::vector<std::size_t> starts{0};
        for (std::size_t point = 1; point <= points_.size(); ++point) {
            if (point == points_.size() || at(point, 1) != at(point - 1, 1)) starts.push_back(point);
        }
        const std::size_t width = starts[1];
        empty_ = shaped({starts.size() - 1, width});
        for (std::size_t row = 0; row + 1 < starts.size(); ++row) {
            const std::size_t count = starts[row + 1] - starts[row];
            if (count != width && (is_ctf_ || count + row % 2 != width))
                throw InputError(fmt::format("the row from line {} on has {} points, but the first has {}",
                                             points_[starts[row]].number, count, width));
            for (std::size_t i = 0; i < width; ++i)
                cell_points_.push_back(starts[row] + std::min(i, count - 1));
        }
        if (width > 1 && starts.size() > 2)
            empty_.calibration = {{std::abs(at(1, 0) - at(0, 0)), std::abs(at(width, 1) - at(0, 1))}, "µm"};
    }

    Cells cells_;
    bool is_ctf_;
    std::size_t phase_ = 1;  ///< The one that the header is describing.
    std::vector<LatticeSymmetry> symmetries_;
    std::vector<Line> points_;
    std::vector<std::size_t> cell_points_;  ///< The point that each cell shows.
    Raster empty_;
};

}  // namespace

Parts ebsd_parts(std::string_view bytes, const std::string& decimal) {
    static const Pattern ang_header(R"((?m)^#\s*(TEM_PIXperUM|MaterialName|GRID:)\s)");
    const std::string start = decoded_text(bytes.substr(0, 1 << 14));
    const bool is_ctf = start.find("Channel Text File") < 16;
    if (!is_ctf && !ang_header.is_in(start)) return {};
    const auto scan = std::make_shared<const EbsdScan>(bytes, decimal, is_ctf);
    Parts parts{{"grains", [scan] { return scan->grains(); }, true}};
    for (int i = 0; i < std::ssize(scan->names); ++i)
        parts.push_back({scan->names[i], [scan, i] { return scan->column(i); }});
    return parts;
}

}  // namespace spinodal
