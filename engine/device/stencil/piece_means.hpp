#pragma once

#include "engine/device/fft/pipeline.hpp"
#include "engine/device/sparse/sparse_matrix.hpp"
#include "engine/device/stencil/mesh.hpp"

namespace spinodal {

/// The means of fields over the connected pieces of a domain. Operands hold a row of cells for each field.
class PieceMeans {
public:
    /// Which mean of a field is meant.
    enum class Mean { none, of_each_piece, of_the_whole };

    /// `inside` is empty for a whole box, and `weights` where all cells are alike. `places` and `mesh` are
    /// for kernels/device/stencil/places.cl.
    PieceMeans(const Pipeline& pipeline, const Outline::Flags& inside, std::span<const double> weights,
               const Generated& places, Memory mesh);

    /// Subtracts that mean from each of the first so many fields.
    void remove(Buffer& values, const std::vector<Mean>& chosen);
    /// Takes the mean of each piece from one field, and returns it for each cell.
    std::vector<double> take(Buffer& values);

private:
    struct Runs;
    PieceMeans(const Pipeline& pipeline, const Runs& runs, const Program& program, Memory mesh);

    const Pipeline& pipeline_;
    Memory mesh_;
    /// A mean is summed in two stages, over runs of cells (kernels/device/stencil/runs.cl), so that many
    /// work-groups share a large piece.
    Memory run_starts_;
    Memory run_pieces_;
    Kernel sum_runs_;
    Kernel subtract_means_;
    SparseMatrix piece_means_;
    /// From the pieces to the whole, and back.
    SparseMatrix whole_mean_;
    SparseMatrix to_pieces_;
    Buffer run_sums_;
    Buffer means_;
    Buffer wholes_;
};

}  // namespace spinodal
