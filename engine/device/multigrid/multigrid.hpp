#pragma once

#include "engine/device/fft/pipeline.hpp"

namespace spinodal {

/// An approximate inverse of operators like −∇·(g∇x) + s x on the cells of a grid, one for each component of
/// a vector. It is one V-cycle over aggregates (Notay, Electron. Trans. Numer. Anal. 37, 2010), whose levels
/// are made on the device from the coefficients alone. It is symmetric and positive, for any domain and
/// contrast.
///
/// Each rank of a distributed run has one for its own slab, so the iterations there grow with the grid.
class Multigrid {
public:
    Multigrid(const Pipeline& pipeline, std::size_t components);

    /// What it holds for each cell of a component, beside its stencil, as real numbers and as bytes. The
    /// coarse levels of a full box fit into that, and those of a high contrast may take more.
    static std::pair<double, double> memory_for_cell(int axes);

    /// Where the caller puts the rows of engine/compiler/lowering/multigrid_stencil.hpp. Each row has the
    /// cells of all components.
    Buffer& stencil() { return fine_.links; }
    /// Makes the levels for that stencil. It waits for the device once for each.
    void coarsen();
    /// Replaces a right side by an approximate solution.
    void cycle(Buffer& b);

private:
    /// The LEVEL_ARGUMENTS of kernels/device/multigrid/levels.cl.
    struct Arrays {
        Buffer links;
        Buffer reals;
        Memory ints;
        Memory link_ends;
        int room;
    };

    /// Some steps of the cycle on the coarse levels, which one launch takes.
    struct Launch {
        int first;
        int end;
        std::size_t groups;
    };

    Arrays make_coarse(std::size_t nodes, std::size_t links) const;
    template <typename... Arguments>
    Kernel& bound(Kernel& kernel, const Arguments&... arguments) const;
    void run_on_fine(const Kernel& kernel) const;
    /// The first node of each coarse level, and the end of the last. Nothing where they needed more room,
    /// which they then have.
    std::optional<std::vector<int>> make_levels();
    void plan_cycle(const std::vector<int>& starts);

    const Pipeline& pipeline_;
    std::size_t components_;
    Int4 size_;
    std::size_t nodes_;
    std::size_t group_;
    Arrays fine_;
    Arrays coarse_;
    std::array<Memory, 2> places_;  ///< The nodes at each place of a level, and of the next.
    Memory used_;                   ///< The coarse nodes and links so far.
    Memory steps_;
    std::vector<Launch> launches_;
    std::map<std::string, Kernel> kernels_;
};

}  // namespace spinodal
