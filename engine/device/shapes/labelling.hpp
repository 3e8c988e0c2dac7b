#pragma once

#include <map>

#include "engine/device/compute/context.hpp"
#include "engine/device/compute/kernel.hpp"
#include "engine/model/scenario/grid.hpp"

namespace spinodal {

/// The points of a grid and its periodic axes, as kernels/device/shapes/runs.cl takes them.
Int4 box_of(const Grid& grid);

/// Finds the connected pieces of a set of cells on the device (kernels/device/shapes/labelling.cl). The
/// pieces are numbered in an order that depends on the set alone.
class Labelling {
public:
    /// A step across a periodic edge, forwards along that axis, between two pieces that are known by their
    /// roots.
    struct Crossing {
        std::uint32_t from;
        std::uint32_t to;
        std::uint32_t axis;
    };

    /// Starts to build its kernels. Cells with owners need more memory.
    Labelling(Context& context, Queue queue, const Grid& grid, bool has_owners = false);

    static Program build(Context& context);
    static double bytes_per_cell(bool has_owners) { return has_owners ? 8.4 : 4.3; }

    /// The set, with a bit for each cell. A caller may fill it in place of the next two.
    const Memory& marks() const { return inside_; }
    std::size_t words() const { return words_; }
    void mark_flagged(const std::vector<std::uint8_t>& flags);
    /// Each cell has twice its owner, plus 1 in a core. Cells of one owner join, even at a corner.
    void mark_owned(const Memory& owners);

    /// Pieces, minus tunnels, plus cavities.
    std::int64_t euler_characteristic();

    /// Finds the pieces, and returns their count. With `wraps`, they join across periodic edges.
    std::size_t find_pieces(bool wraps);
    /// The rest come after that. These three have an entry for each piece.
    const std::vector<std::uint32_t>& roots();
    std::vector<std::uint32_t> sizes() { return count_cells(inside_); }
    std::vector<std::uint32_t> core_sizes();
    /// The piece of each cell in some rows along x, and −1 outside the set.
    std::vector<int> labels(std::size_t first_row, std::size_t rows);
    /// For pieces that were found without wrapping. Of those that meet themselves, some are left out.
    std::vector<Crossing> crossings();

private:
    template <typename... Arguments>
    void run(const char* name, std::size_t items, const Arguments&... arguments);
    /// Runs a kernel that counts, and waits for its count.
    std::uint32_t counted(const char* name, int job, const Memory& list);
    std::vector<std::uint32_t> count_cells(const Memory& marks);
    Memory swap_notes(bool leaves_numbers);
    Kernel& kernel(const char* name);

    Queue queue_;
    Grid grid_;
    Int4 box_;
    std::size_t words_;
    Program program_;
    std::map<std::string, Kernel> kernels_;
    Memory inside_;
    Memory starts_;
    Memory owners_;
    Memory parents_;
    Memory notes_;
    Memory counter_;
    Memory crossings_;
    std::size_t count_ = 0;
    std::vector<std::uint32_t> roots_;  ///< Empty until they are asked for.
    Memory listed_roots_;
};

/// The piece of each cell with a flag, counted from 0, and −1 for the others.
std::vector<int> pieces_of(Context& context, const Grid& grid, const std::vector<std::uint8_t>& flags);

}  // namespace spinodal
