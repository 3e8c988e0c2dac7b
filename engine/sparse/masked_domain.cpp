#include "engine/sparse/masked_domain.hpp"

namespace spinodal {

using Format = SparseMatrix::Format;
using Side = SparseMatrix::Side;

/// The entries of the domain's matrices.
struct MaskedDomain::Sums {
    Mesh mesh;
    int bundles = 0;
    std::vector<SparseMatrix::Entry> bundle_sums;
    std::vector<SparseMatrix::Entry> piece_means;
    std::vector<SparseMatrix::Entry> spread;
    std::vector<SparseMatrix::Entry> whole_mean;
    std::vector<SparseMatrix::Entry> to_pieces;

    static constexpr int bundle_size = 1024;

    Sums(const Grid& grid, const Outline& outline) : mesh(grid, outline) {
        std::vector<int> sizes(mesh.pieces);
        for (const int piece : mesh.piece_of_point) ++sizes[piece];
        std::vector<int> firsts;
        for (int piece = 0; piece < mesh.pieces; ++piece) {
            firsts.push_back(bundles);
            for (int i = 0; i < sizes[piece]; i += bundle_size)
                piece_means.push_back({piece, bundles++, 1.0 / sizes[piece]});
            whole_mean.push_back({0, piece, static_cast<double>(sizes[piece]) / mesh.points});
            to_pieces.push_back({piece, 0, 1});
        }

        std::vector<int> dealt(mesh.pieces);
        for (int point = 0; point < mesh.points; ++point) {
            const int piece = mesh.piece_of_point[point];
            bundle_sums.push_back({firsts[piece] + dealt[piece]++ / bundle_size, point, 1});
            spread.push_back({point, piece, 1});
        }
    }
};

MaskedDomain::MaskedDomain(Context& context, const cl::CommandQueue& queue, Precision precision,
                           const Grid& grid, Outline outline, int fields)
    : MaskedDomain(context, queue, precision, outline.inside, fields, Sums(grid, outline)) {}

MaskedDomain::MaskedDomain(Context& context, const cl::CommandQueue& queue, Precision precision,
                           std::vector<bool>& inside, int fields, const Sums& sums)
    : inside_(std::move(inside)),

      faces_(sums.mesh.faces),
      point_of_cell_(index_buffer(queue, sums.mesh.point_of_cell)),
      table_(index_buffer(queue, sums.mesh.table)),
      bundle_sums_(context, queue, precision, Format::csr, sums.bundles, sums.mesh.points, sums.bundle_sums),
      piece_means_(context, queue, precision, Format::csr, sums.mesh.pieces, sums.bundles, sums.piece_means),
      spread_(context, queue, precision, Format::csr, sums.mesh.points, sums.mesh.pieces, sums.spread),
      whole_mean_(context, queue, precision, Format::csr, 1, sums.mesh.pieces, sums.whole_mean),
      to_pieces_(context, queue, precision, Format::csr, sums.mesh.pieces, 1, sums.to_pieces),
      bundles_(queue, precision, static_cast<std::size_t>(sums.bundles) * fields),
      means_(queue, precision, static_cast<std::size_t>(sums.mesh.pieces) * fields),
      wholes_(queue, precision, fields) {}

void MaskedDomain::remove_means(Buffer& at_points, const std::vector<Mean>& chosen) {
    const auto fields = static_cast<int>(chosen.size());
    if (std::ranges::count(chosen, Mean::none) == fields) return;
    bundle_sums_.multiply(Side::plain, at_points, bundles_, fields);
    piece_means_.multiply(Side::plain, bundles_, means_, fields);
    const bool has_wholes = std::ranges::count(chosen, Mean::of_the_whole) > 0;
    if (has_wholes) whole_mean_.multiply(Side::plain, means_, wholes_, fields);
    const std::size_t pieces = piece_means_.rows();
    for (int field = 0; field < fields; ++field) {
        if (chosen[field] != Mean::of_each_piece) means_.fill(0, field * pieces, pieces);
        if (chosen[field] != Mean::of_the_whole && has_wholes) wholes_.fill(0, field, 1);
    }
    if (has_wholes) to_pieces_.multiply(Side::plain, wholes_, means_, fields, 1, 1);
    spread_.multiply(Side::plain, means_, at_points, fields, -1, 1);
}

}  // namespace spinodal
