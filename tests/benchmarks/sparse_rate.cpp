// The rate of the sparse products of a masked domain, beside that of a plain copy:
//
//     build/sparse_rate [SIDE]
//
// The matrix is the gradient on a disc that fills a square of that side. A product counts its matrix and each
// dense operand once, and a copy what it reads and what it writes.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "engine/device/compute/timing.hpp"
#include "engine/device/sparse/sparse_matrix.hpp"

namespace spinodal {
namespace {

using Format = SparseMatrix::Format;

struct Gradient {
    int points = 0;
    int faces = 0;
    std::vector<SparseMatrix::Entry> entries;
};

Gradient gradient_on_disc(int side) {
    Gradient gradient;
    std::vector<int> above(side, -1);
    for (int y = 0; y < side; ++y) {
        int left = -1;
        for (int x = 0; x < side; ++x) {
            const int point = std::hypot(2 * x + 1 - side, 2 * y + 1 - side) < side ? gradient.points++ : -1;
            for (const int neighbour : {std::exchange(left, point), std::exchange(above[x], point)}) {
                if (point < 0 || neighbour < 0) continue;
                gradient.entries.push_back({gradient.faces, neighbour, -1});
                gradient.entries.push_back({gradient.faces++, point, 1});
            }
        }
    }
    return gradient;
}

/// The median of five warm batches, in GB/s.
double rate(const Queue& queue, std::size_t bytes, const std::function<void()>& enqueue) {
    return 1e-9 * static_cast<double>(bytes) / seconds_per_call(queue, enqueue, 0.05);
}

void report(int side) {
    Context context(choose_device(list_devices()));
    const Queue queue = context.make_queue();
    const Gradient gradient = gradient_on_disc(side);
    fmt::print("{}: {} points, {} faces\n", context.device().name, gradient.points, gradient.faces);
    for (const Precision precision : {Precision::fp32, Precision::fp64}) {
        const std::size_t width = real_bytes(precision);
        constexpr std::size_t most_fields = 4;
        Buffer x(queue, precision, most_fields * gradient.faces);
        Buffer y(queue, precision, x.size());
        const double copy = rate(queue, 2 * x.size() * width, [&] { y.copy_from(x); });
        fmt::print("{} bytes: copy {:.0f} GB/s\n", width, copy);
        for (const auto& each :
             {std::pair{Format::csr, "CSR, G"}, {Format::csc, "CSC, Gᵀ"}, {Format::coo, "COO, G"}}) {
            SparseMatrix matrix(context, queue, precision, each.first, gradient.faces, gradient.points,
                                gradient.entries);
            const auto way =
                each.first == Format::csc ? SparseMatrix::Side::transposed : SparseMatrix::Side::plain;
            for (const int fields : {1, int{most_fields}}) {
                const double found =
                    rate(queue, matrix.bytes() + fields * width * (gradient.points + gradient.faces),
                         [&] { matrix.multiply(way, x, y, fields); });
                fmt::print("    {}, {} fields: {:.0f} GB/s, {:.0f}%\n", each.second, fields, found,
                           100 * found / copy);
            }
        }
    }
}

}  // namespace
}  // namespace spinodal

int main(int argc, char** argv) {
    spinodal::report(argc > 1 ? std::stoi(argv[1]) : 4096);
}
