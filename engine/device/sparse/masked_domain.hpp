#pragma once

#include "engine/device/sparse/mesh.hpp"
#include "engine/device/sparse/sparse_matrix.hpp"

namespace spinodal {

/// A Mesh on the device. Operands hold one column of points for each field.
class MaskedDomain {
public:
    /// Which mean of a field is meant.
    enum class Mean { none, of_each_piece, of_the_whole };

    MaskedDomain(Context& context, const cl::CommandQueue& queue, Precision precision, const Grid& grid,
                 Outline outline, int fields);

    const std::vector<bool>& inside() const { return inside_; }
    std::size_t points() const { return shape_[1]; }
    std::size_t faces() const { return faces_; }

    /// Those of the Mesh, for kernels.
    const cl::Buffer& point_of_cell() const { return point_of_cell_; }
    const cl::Buffer& table() const { return table_; }

    /// Subtracts that mean from each of the first so many fields.
    void remove_means(Buffer& at_points, const std::vector<Mean>& chosen);
    /// Takes the mean of each piece from one field, and returns it for each point.
    std::vector<double> piece_means(Buffer& at_points);

private:
    struct Sums;
    MaskedDomain(Context& context, const cl::CommandQueue& queue, Precision precision,
                 std::vector<bool>& inside, int fields, const Sums& sums);

    std::vector<bool> inside_;
    Int4 shape_;  ///< The numbers of runs, points and pieces.
    std::size_t faces_;
    cl::Buffer point_of_cell_;
    cl::Buffer table_;
    /// A mean is summed in two stages, over runs of points (kernels/device/sparse/runs.cl), so that many work-groups
    /// share a large piece.
    cl::Buffer run_starts_;
    cl::Buffer run_pieces_;
    std::size_t group_items_;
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
