#include "engine/device/sparse/sparse_matrix.hpp"

#include <fmt/format.h>

#include <Eigen/SparseCore>

#include "engine/device/compute/plain_buffers.hpp"
#include "engine/device/compute/source.hpp"

namespace spinodal {
namespace {

using ByRows = Eigen::SparseMatrix<double, Eigen::RowMajor>;

/// The work-items that share a long row on a GPU.
constexpr int communicator = 128;

Kernel product_kernel(Context& context, const Queue& queue, Precision precision, const char* name) {
    const std::string source =
        program_text("kernels/device/sparse/product.cl",
                     precision_macros(precision) + macros({{"GROUP_ITEMS", communicator}}));
    return {queue, precision, context.build(source), name};
}

bool has_long_line(std::span<const int> starts) {
    return std::ranges::adjacent_find(
               starts, [](int start, int end) { return end - start > communicator; }) != starts.end();
}

/// From where each line starts to the line of each entry.
std::vector<int> line_of_each(std::span<const int> starts) {
    std::vector<int> lines;
    for (int line = 0; line + 1 < std::ssize(starts); ++line) lines.resize(starts[line + 1], line);
    return lines;
}

}  // namespace

/// The matrix by rows, or for CSC its transpose by rows.
struct SparseMatrix::Arrays {
    ByRows lines;

    std::span<const int> starts() const {
        return {lines.outerIndexPtr(), static_cast<std::size_t>(lines.rows() + 1)};
    }
    std::size_t count() const { return lines.nonZeros(); }
};

SparseMatrix::Arrays SparseMatrix::arrange(Format format, int rows, int columns,
                                           const std::vector<Entry>& entries) {
    const bool swapped = format == Format::csc;
    std::vector<Eigen::Triplet<double>> triplets;
    triplets.reserve(entries.size());
    for (const auto& [row, column, value] : entries) {
        if (row < 0 || row >= rows || column < 0 || column >= columns)
            throw std::out_of_range(
                fmt::format("({}, {}) lies outside a {} × {} matrix", row, column, rows, columns));
        triplets.emplace_back(swapped ? column : row, swapped ? row : column, value);
    }
    Arrays arrays{swapped ? ByRows(columns, rows) : ByRows(rows, columns)};
    arrays.lines.setFromTriplets(triplets.begin(), triplets.end());
    return arrays;
}

SparseMatrix::SparseMatrix(Context& context, Queue queue, Precision precision, Format format, int rows,
                           int columns, const std::vector<Entry>& entries)
    : SparseMatrix(context, std::move(queue), precision, format, rows, columns,
                   arrange(format, rows, columns, entries)) {}

SparseMatrix::SparseMatrix(Context& context, Queue queue, Precision precision, Format format, int rows,
                           int columns, const Arrays& arrays)
    : context_(&context),
      queue_(std::move(queue)),
      precision_(precision),
      format_(format),
      rows_(rows),
      columns_(columns),
      outer_(format == Format::coo ? uploaded(queue_, line_of_each(arrays.starts()))
                                   : uploaded(queue_, arrays.starts())),
      indices_(uploaded(queue_, std::span(arrays.lines.innerIndexPtr(), arrays.count()))),
      values_(queue_, precision, arrays.count()),
      in_groups_(format != Format::coo && context.device().is_gpu &&
                 context.device().largest_group >= communicator && has_long_line(arrays.starts())),
      product_(product_kernel(context, queue_, precision,
                              format == Format::coo ? "coordinate_product"
                              : in_groups_          ? "long_rows_product"
                                                    : "compressed_product")) {
    values_.write({arrays.lines.valuePtr(), arrays.count()});
}

std::size_t SparseMatrix::bytes() const {
    return (format_ == Format::coo ? entry_count() : (format_ == Format::csr ? rows_ : columns_) + 1) *
               sizeof(int) +
           entry_count() * (sizeof(int) + real_bytes(precision_));
}

std::vector<SparseMatrix::Entry> SparseMatrix::entries() const {
    const bool swapped = format_ == Format::csc;
    const std::vector<int> lines =
        format_ == Format::coo
            ? read_items<int>(queue_, outer_, entry_count())
            : line_of_each(read_items<int>(queue_, outer_, (swapped ? columns_ : rows_) + 1));
    const std::vector<int> indices = read_items<int>(queue_, indices_, entry_count());
    const std::vector<double> values = values_.read();
    std::vector<Entry> found(entry_count());
    for (std::size_t i = 0; i < found.size(); ++i)
        found[i] = {swapped ? indices[i] : lines[i], swapped ? lines[i] : indices[i], values[i]};
    return found;
}

SparseMatrix SparseMatrix::converted(Format format) const {
    return {*context_, queue_, precision_, format, rows_, columns_, entries()};
}

void SparseMatrix::multiply(Side side, const Buffer& x, Buffer& y, int count, double alpha, double beta) {
    const bool transposed = side == Side::transposed;
    if (transposed != (format_ == Format::csc)) {
        if (!other_side_)
            other_side_ = std::make_unique<SparseMatrix>(converted(transposed ? Format::csc : Format::csr));
        other_side_->multiply(side, x, y, count, alpha, beta);
        return;
    }
    const int outputs = transposed ? columns_ : rows_;
    const int inputs = transposed ? rows_ : columns_;
    if (x.size() < static_cast<std::size_t>(inputs) * count ||
        y.size() < static_cast<std::size_t>(outputs) * count)
        throw std::length_error("a dense operand is too small for its sparse product");
    if (outputs == 0) return;
    product_.bind(outer_, indices_, values_, x, y,
                  Int4{outputs, inputs, count, static_cast<int>(entry_count())}, alpha, beta);
    in_groups_ ? product_.run_groups(outputs, communicator) : product_.run_items(outputs);
}

}  // namespace spinodal
