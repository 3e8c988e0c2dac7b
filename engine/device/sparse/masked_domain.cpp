#include "engine/device/sparse/masked_domain.hpp"

#include <bit>

#include "engine/device/compute/source.hpp"

namespace spinodal {
namespace {

std::size_t group_items(const Device& device) {
    return device.is_gpu ? std::min<std::size_t>(128, std::bit_floor(device.largest_group)) : 1;
}

Program build_runs(Context& context, Precision precision) {
    return context.build(
        program_text("kernels/device/sparse/runs.cl",
                     precision_macros(precision) + macros({{"GROUP_ITEMS", group_items(context.device())}})));
}

}  // namespace

using Format = SparseMatrix::Format;
using Side = SparseMatrix::Side;

/// The runs of the domain, and the entries of its matrices.
struct MaskedDomain::Sums {
    Mesh mesh;
    std::vector<int> run_starts;
    std::vector<int> run_pieces;
    std::vector<SparseMatrix::Entry> piece_means;
    std::vector<SparseMatrix::Entry> whole_mean;
    std::vector<SparseMatrix::Entry> to_pieces;

    static constexpr int longest_run = 1024;

    Sums(const Grid& grid, const Outline& outline) : mesh(grid, outline) {
        std::vector<int> sizes(mesh.pieces);
        for (int point = 0; const int piece : mesh.piece_of_point) {
            ++sizes[piece];
            if (point == 0 || piece != run_pieces.back() || point - run_starts.back() == longest_run) {
                run_starts.push_back(point);
                run_pieces.push_back(piece);
            }
            ++point;
        }
        run_starts.push_back(mesh.points);
        for (int run = 0; const int piece : run_pieces)
            piece_means.push_back({piece, run++, 1.0 / sizes[piece]});
        for (int piece = 0; piece < mesh.pieces; ++piece) {
            whole_mean.push_back({0, piece, static_cast<double>(sizes[piece]) / mesh.points});
            to_pieces.push_back({piece, 0, 1});
        }
    }
};

MaskedDomain::MaskedDomain(Context& context, const cl::CommandQueue& queue, Precision precision,
                           const Grid& grid, Outline outline, int fields)
    : MaskedDomain(context, queue, precision, outline.inside, fields, Sums(grid, outline)) {}

MaskedDomain::MaskedDomain(Context& context, const cl::CommandQueue& queue, Precision precision,
                           std::vector<bool>& inside, int fields, const Sums& sums)
    : inside_(std::move(inside)),
      shape_{static_cast<int>(sums.run_pieces.size()), sums.mesh.points, sums.mesh.pieces},
      faces_(sums.mesh.faces),
      point_of_cell_(index_buffer(queue, sums.mesh.point_of_cell)),
      table_(index_buffer(queue, sums.mesh.table)),
      run_starts_(index_buffer(queue, sums.run_starts)),
      run_pieces_(index_buffer(queue, sums.run_pieces)),
      group_items_(group_items(context.device())),
      sum_runs_(queue, precision, build_runs(context, precision), "sum_runs"),
      subtract_means_(queue, precision, build_runs(context, precision), "subtract_means"),
      piece_means_(context, queue, precision, Format::csr, sums.mesh.pieces, shape_[0], sums.piece_means),
      whole_mean_(context, queue, precision, Format::csr, 1, sums.mesh.pieces, sums.whole_mean),
      to_pieces_(context, queue, precision, Format::csr, sums.mesh.pieces, 1, sums.to_pieces),
      run_sums_(queue, precision, sums.run_pieces.size() * fields),
      means_(queue, precision, static_cast<std::size_t>(sums.mesh.pieces) * fields),
      wholes_(queue, precision, fields) {}

std::vector<double> MaskedDomain::piece_means(Buffer& at_points) {
    std::vector<double> means = at_points.read();
    remove_means(at_points, {Mean::of_each_piece});
    std::ranges::transform(means, at_points.read(), means.begin(), std::minus());
    return means;
}

void MaskedDomain::remove_means(Buffer& at_points, const std::vector<Mean>& chosen) {
    const auto fields = static_cast<int>(chosen.size());
    if (std::ranges::count(chosen, Mean::none) == fields) return;
    const std::size_t groups = chosen.size() * shape_[0];
    sum_runs_.bind(run_sums_, at_points, run_starts_, shape_).run_groups(groups, group_items_);
    piece_means_.multiply(Side::plain, run_sums_, means_, fields);
    const bool has_wholes = std::ranges::count(chosen, Mean::of_the_whole) > 0;
    if (has_wholes) whole_mean_.multiply(Side::plain, means_, wholes_, fields);
    const std::size_t pieces = piece_means_.rows();
    for (int field = 0; field < fields; ++field) {
        if (chosen[field] != Mean::of_each_piece) means_.fill(0, field * pieces, pieces);
        if (chosen[field] != Mean::of_the_whole && has_wholes) wholes_.fill(0, field, 1);
    }
    if (has_wholes) to_pieces_.multiply(Side::plain, wholes_, means_, fields, 1, 1);
    subtract_means_.bind(at_points, means_, run_starts_, run_pieces_, shape_).run_groups(groups, group_items_);
}

}  // namespace spinodal
