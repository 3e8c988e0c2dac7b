#include "engine/device/stencil/piece_means.hpp"

#include <numeric>

#include "engine/device/compute/plain_buffers.hpp"
#include "engine/device/fft/reduction.hpp"
#include "engine/device/shapes/labelling.hpp"
#include "engine/device/stencil/mesh.hpp"

namespace spinodal {

using Format = SparseMatrix::Format;

/// The runs of this rank's cells, and the entries of the matrices.
struct PieceMeans::Runs {
    std::vector<int> starts{0};
    std::vector<int> pieces{0};
    int piece_count = 1;
    std::vector<SparseMatrix::Entry> piece_means;
    std::vector<SparseMatrix::Entry> whole_mean;
    std::vector<SparseMatrix::Entry> to_pieces;

    Runs(const Pipeline& pipeline, const Outline::Flags& inside, std::span<const double> weights) {
        const Grid& grid = pipeline.grid();
        const Stretch own = pipeline.slab().cells();
        constexpr int longest_run = 2048;
        const std::vector<int> piece_of_cell =
            inside.empty() ? std::vector<int>() : pieces_of(pipeline.context(), grid, inside);
        if (!inside.empty()) piece_count = std::ranges::max(piece_of_cell) + 1;
        std::vector<double> sizes(piece_count,
                                  inside.empty() && weights.empty() ? static_cast<double>(grid.cells()) : 0);
        for (std::size_t cell = 0; cell < std::max(inside.size(), weights.size()); ++cell) {
            if (const int piece = inside.empty() ? 0 : piece_of_cell[cell]; piece >= 0)
                sizes[piece] += weights.empty() ? 1 : weights[cell];
        }
        for (int cell = 0; cell < static_cast<int>(own.count); cell += inside.empty() ? longest_run : 1) {
            const int piece =
                inside.empty() || !inside[own.first + cell] ? pieces.back() : piece_of_cell[own.first + cell];
            if (piece == pieces.back() && cell - starts.back() < longest_run) continue;
            starts.push_back(cell);
            pieces.push_back(piece);
        }
        starts.push_back(static_cast<int>(own.count));
        for (int run = 0; const int piece : pieces) piece_means.push_back({piece, run++, 1 / sizes[piece]});
        const double all = std::reduce(sizes.begin(), sizes.end());
        for (int piece = 0; piece < piece_count; ++piece) {
            whole_mean.push_back({0, piece, sizes[piece] / all});
            to_pieces.push_back({piece, 0, 1});
        }
    }
};

PieceMeans::PieceMeans(const Pipeline& pipeline, const Outline::Flags& inside,
                       std::span<const double> weights, const Generated& places, Memory mesh)
    : PieceMeans(pipeline, Runs(pipeline, inside, weights),
                 pipeline.build("kernels/device/stencil/runs.cl", places), std::move(mesh)) {}

PieceMeans::PieceMeans(const Pipeline& pipeline, const Runs& runs, const Program& program, Memory mesh)
    : pipeline_(pipeline),
      mesh_(std::move(mesh)),
      run_starts_(uploaded(pipeline.queue(), runs.starts)),
      run_pieces_(uploaded(pipeline.queue(), runs.pieces)),
      sum_runs_(pipeline.kernel(program, "sum_runs")),
      subtract_means_(pipeline.kernel(program, "subtract_means")),
      piece_means_(pipeline.context(), pipeline.queue(), pipeline.precision(), Format::csr, runs.piece_count,
                   static_cast<int>(runs.pieces.size()), runs.piece_means),
      whole_mean_(pipeline.context(), pipeline.queue(), pipeline.precision(), Format::csr, 1,
                  runs.piece_count, runs.whole_mean),
      to_pieces_(pipeline.context(), pipeline.queue(), pipeline.precision(), Format::csr, runs.piece_count, 1,
                 runs.to_pieces),
      run_sums_(pipeline.make_buffer(runs.pieces.size() * pipeline.fields())),
      means_(pipeline.make_buffer(runs.piece_count * pipeline.fields())),
      wholes_(pipeline.make_buffer(pipeline.fields())) {}

std::vector<double> PieceMeans::take(Buffer& values) {
    std::vector<double> means = values.read();
    remove(values, {Mean::of_each_piece});
    std::ranges::transform(means, values.read(), means.begin(), std::minus());
    return means;
}

void PieceMeans::remove(Buffer& values, const std::vector<Mean>& chosen) {
    const auto fields = static_cast<int>(chosen.size());
    if (std::ranges::count(chosen, Mean::none) == fields) return;
    const int runs = piece_means_.columns();
    const int pieces = piece_means_.rows();
    const std::size_t items = Reduction::group_size(pipeline_.context().device());
    sum_runs_.bind(run_sums_, values, run_starts_, mesh_, runs).run_groups(chosen.size() * runs, items);
    piece_means_.multiply(SparseMatrix::Side::plain, run_sums_, means_, fields);
    if (pipeline_.communicator().size() > 1) means_.write(pipeline_.communicator().summed(means_.read()));
    const bool has_wholes = std::ranges::count(chosen, Mean::of_the_whole) > 0;
    if (has_wholes) whole_mean_.multiply(SparseMatrix::Side::plain, means_, wholes_, fields);
    for (std::size_t field = 0; field < chosen.size(); ++field) {
        if (chosen[field] != Mean::of_each_piece) means_.fill(0, field * pieces, pieces);
        if (chosen[field] != Mean::of_the_whole && has_wholes) wholes_.fill(0, field, 1);
    }
    if (has_wholes) to_pieces_.multiply(SparseMatrix::Side::plain, wholes_, means_, fields, 1, 1);
    subtract_means_.bind(values, means_, run_starts_, run_pieces_, mesh_, runs, pieces)
        .run_groups(chosen.size() * runs, items);
}

}  // namespace spinodal
