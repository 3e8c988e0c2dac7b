#include "engine/sparse/masked_domain.hpp"

#include <cmath>
#include "engine/sparse/pieces.hpp"

namespace spinodal {

using Format = SparseMatrix::Format;
using Side = SparseMatrix::Side;

/// The entries of the domain's matrices.
struct MaskedDomain::Mesh {
    std::vector<int> point_of_cell;
    int points = 0;
    int faces = 0;
    int pieces = 0;
    int bundles = 0;
    std::vector<SparseMatrix::Entry> gradient;
    std::vector<SparseMatrix::Entry> bundle_sums;
    std::vector<SparseMatrix::Entry> piece_means;
    std::vector<SparseMatrix::Entry> spread;

    Mesh(const Grid& grid, const std::vector<bool>& inside) {
        point_of_cell.reserve(inside.size());
        for (const bool is_inside : inside) point_of_cell.push_back(is_inside ? points++ : -1);
        join_neighbours(grid);
        bundle(find_pieces());
    }

    void join_neighbours(const Grid& grid) {
        for (std::size_t cell = 0; cell < grid.cells(); ++cell) {
            for (int axis = 0; axis < grid.axes && point_of_cell[cell] >= 0; ++axis) {
                const std::optional<std::size_t> beside = grid.neighbour(cell, axis);
                const int next = beside ? point_of_cell[*beside] : -1;
                if (next < 0) continue;
                gradient.push_back({faces, point_of_cell[cell], -1 / grid.spacing(axis)});
                gradient.push_back({faces++, next, 1 / grid.spacing(axis)});
            }
        }
    }

    /// The piece of each point.
    std::vector<int> find_pieces() {
        Pieces<int> joined(points);
        for (std::size_t entry = 0; entry < gradient.size(); entry += 2)
            joined.join(gradient[entry].column, gradient[entry + 1].column);
        return std::move(joined).numbered(pieces);
    }

    /// The points of a piece are dealt out in turn, so that neighbouring rows read neighbouring memory.
    void bundle(const std::vector<int>& piece_of) {
        std::vector<int> sizes(pieces);
        for (const int piece : piece_of) ++sizes[piece];
        std::vector<int> firsts;
        for (int piece = 0; piece < pieces; ++piece) {
            firsts.push_back(bundles);
            for (int i = 0; i < std::sqrt(sizes[piece]); ++i)
                piece_means.push_back({piece, bundles++, 1.0 / sizes[piece]});
        }
        firsts.push_back(bundles);
        std::vector<int> dealt(pieces);
        for (int point = 0; point < points; ++point) {
            const int piece = piece_of[point];
            bundle_sums.push_back(
                {firsts[piece] + dealt[piece]++ % (firsts[piece + 1] - firsts[piece]), point, 1});
            spread.push_back({point, piece, 1});
        }
    }
};

MaskedDomain::MaskedDomain(Context& context, const cl::CommandQueue& queue, Precision precision,
                           const Grid& grid, std::vector<bool> inside, int fields)
    : MaskedDomain(context, queue, precision, inside, fields, Mesh(grid, inside)) {}

MaskedDomain::MaskedDomain(Context& context, const cl::CommandQueue& queue, Precision precision,
                           std::vector<bool>& inside, int fields, const Mesh& mesh)
    : inside_(std::move(inside)),
      fields_(fields),
      point_of_cell_(index_buffer(queue, mesh.point_of_cell)),
      gradient_(context, queue, precision, Format::csr, mesh.faces, mesh.points, mesh.gradient),
      gradient_by_columns_(context, queue, precision, Format::csc, mesh.faces, mesh.points, mesh.gradient),
      bundle_sums_(context, queue, precision, Format::csr, mesh.bundles, mesh.points, mesh.bundle_sums),
      piece_means_(context, queue, precision, Format::csr, mesh.pieces, mesh.bundles, mesh.piece_means),
      spread_(context, queue, precision, Format::csr, mesh.points, mesh.pieces, mesh.spread),
      bundles_(queue, precision, static_cast<std::size_t>(mesh.bundles) * fields),
      means_(queue, precision, static_cast<std::size_t>(mesh.pieces) * fields) {}

void MaskedDomain::gradient(const Buffer& at_points, Buffer& at_faces) {
    gradient_.multiply(Side::plain, at_points, at_faces, fields_);
}

void MaskedDomain::convergence(const Buffer& at_faces, Buffer& at_points) {
    gradient_by_columns_.multiply(Side::transposed, at_faces, at_points, fields_);
}

void MaskedDomain::remove_means(Buffer& at_points, const std::vector<bool>& chosen) {
    bundle_sums_.multiply(Side::plain, at_points, bundles_, fields_);
    piece_means_.multiply(Side::plain, bundles_, means_, fields_);
    const std::size_t pieces = piece_means_.rows();
    for (int field = 0; field < fields_; ++field) {
        if (!chosen[field]) means_.fill(0, field * pieces, pieces);
    }
    spread_.multiply(Side::plain, means_, at_points, fields_, -1, 1);
}

}  // namespace spinodal
