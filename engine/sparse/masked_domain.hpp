#pragma once

#include "engine/fft/grid.hpp"
#include "engine/sparse/sparse_matrix.hpp"

namespace spinodal {

/// The finite volumes of a domain of any shape. Its *points* are the cells inside, in the order of the grid,
/// and its *faces* lie between neighbouring points, so that nothing crosses its edge.
///
/// Operands hold one column of points or faces for each field.
class MaskedDomain {
public:
    /// Some cell is inside.
    MaskedDomain(Context& context, const cl::CommandQueue& queue, Precision precision, const Grid& grid,
                 std::vector<bool> inside, int fields);

    const std::vector<bool>& inside() const { return inside_; }
    std::size_t points() const { return gradient_.columns(); }
    std::size_t faces() const { return gradient_.rows(); }

    /// For kernels: the point of each cell, or −1; and the two points of each face.
    const cl::Buffer& point_of_cell() const { return point_of_cell_; }
    const cl::Buffer& points_of_face() const { return gradient_.indices(); }

    /// G u, the differences across the faces over the spacing.
    void gradient(const Buffer& at_points, Buffer& at_faces);
    /// Gᵀ j, which is −∇·j. So GᵀG is −Δ.
    void convergence(const Buffer& at_faces, Buffer& at_points);

    /// Subtracts the mean over each connected piece of the domain, in the fields that are `chosen`.
    void remove_means(Buffer& at_points, const std::vector<bool>& chosen);

private:
    struct Mesh;
    MaskedDomain(Context& context, const cl::CommandQueue& queue, Precision precision,
                 std::vector<bool>& inside, int fields, const Mesh& mesh);

    std::vector<bool> inside_;
    int fields_;
    cl::Buffer point_of_cell_;
    SparseMatrix gradient_;
    SparseMatrix gradient_by_columns_;
    /// A mean is summed in two stages, over bundles of points, so that no row is long.
    SparseMatrix bundle_sums_;
    SparseMatrix piece_means_;
    SparseMatrix spread_;
    Buffer bundles_;
    Buffer means_;
};

}  // namespace spinodal
