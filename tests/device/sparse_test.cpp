#include <gmock/gmock.h>

#include <Eigen/Dense>
#include <random>

#include "engine/solver/problem/space.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

using Format = SparseMatrix::Format;
using Side = SparseMatrix::Side;

std::vector<double> values_of(const Eigen::MatrixXd& matrix) {
    return {matrix.data(), matrix.data() + matrix.size()};
}

TEST(SparseMatrix, ProductsMatchEigenInEveryFormatAndPrecision) {
    constexpr int rows = 301;
    constexpr int columns = 77;
    std::mt19937 random(3);
    std::vector<SparseMatrix::Entry> entries;
    Eigen::MatrixXd dense = Eigen::MatrixXd::Zero(rows, columns);
    // Some places come twice, and some rows and the last column never.
    for (int i = 0; i < 900; ++i) {
        const SparseMatrix::Entry entry{static_cast<int>(random() % rows),
                                        static_cast<int>(random() % (columns - 1)),
                                        std::uniform_real_distribution(-1.0, 1.0)(random)};
        entries.push_back(entry);
        dense(entry.row, entry.column) += entry.value;
    }
    const Queue queue = test_context()->make_queue();
    for (const Precision precision : {Precision::fp32, Precision::fp64}) {
        const SparseMatrix assembled(*test_context(), queue, precision, Format::coo, rows, columns, entries);
        EXPECT_EQ(assembled.entry_count(), (dense.array() != 0).count());
        for (const Format format : {Format::coo, Format::csr, Format::csc}) {
            SparseMatrix matrix = assembled.converted(Format::csc).converted(format);
            for (const auto& [side, count] : {std::pair{Side::plain, 1},
                                              {Side::plain, 5},
                                              {Side::transposed, 1},
                                              {Side::transposed, 5}}) {
                const Eigen::MatrixXd a = side == Side::plain ? dense : dense.transpose();
                const Eigen::MatrixXd x = Eigen::MatrixXd::Random(a.cols(), count);
                const Eigen::MatrixXd y = Eigen::MatrixXd::Random(a.rows(), count);
                Buffer input(queue, precision, x.size());
                Buffer output(queue, precision, y.size());
                input.write(values_of(x));
                output.write(values_of(y));
                matrix.multiply(side, input, output, count, 2, -0.5);
                EXPECT_LT(largest_difference(output.read(), values_of(2 * a * x - 0.5 * y)),
                          50 * epsilon(precision));
                output.fill(NAN, 0, output.size());
                matrix.multiply(side, input, output, count);
                EXPECT_LT(largest_difference(output.read(), values_of(a * x)), 50 * epsilon(precision));
            }
        }
    }
}

TEST(SparseMatrix, ALongRowAmongShortOnesIsSummedWhole) {
    const Queue queue = test_context()->make_queue();
    std::vector<SparseMatrix::Entry> entries{{2, 7, 3}};
    for (int column = 0; column < 1000; ++column) entries.push_back({0, column, 1.0 + column});
    SparseMatrix matrix(*test_context(), queue, Precision::fp64, Format::csr, 3, 1000, entries);
    Buffer x(queue, Precision::fp64, 2000);
    Buffer y(queue, Precision::fp64, 6);
    x.fill(1, 0, 1000);
    x.fill(2, 1000, 1000);
    y.fill(1, 0, 6);
    matrix.multiply(Side::plain, x, y, 2, 2, -1);
    EXPECT_THAT(y.read(), testing::ElementsAre(1'000'999, -1, 5, 2'001'999, -1, 11));
}

TEST(SparseMatrix, RefusesWhatDoesNotFit) {
    const Queue queue = test_context()->make_queue();
    EXPECT_THROW(SparseMatrix(*test_context(), queue, Precision::fp64, Format::csr, 2, 2, {{2, 0, 1}}),
                 std::out_of_range);
    SparseMatrix empty(*test_context(), queue, Precision::fp64, Format::csr, 2, 2,
                       std::vector<SparseMatrix::Entry>());
    const Buffer x(queue, Precision::fp64, 2);
    Buffer y(queue, Precision::fp64, 2);
    EXPECT_THROW(empty.multiply(Side::plain, x, y, 2), std::length_error);
}

TEST(PieceMeans, PiecesJoinAcrossAPeriodicEdgeButNotAWall) {
    for (const bool wall : {false, true}) {
        const auto pipeline = pipeline_for(
            test_context(),
            typed({"grid.size=[6]", wall ? "grid.boundary=no-flux" : "grid.boundary=periodic",
                   "fields.a.initial=0", "fields.a.rate=0", "fields.b.initial=0", "fields.b.rate=0"}));
        Space space(*pipeline, false, {.inside = {true, false, true, true, false, true}});
        Buffer values = space.make_state();
        values.write(std::vector<double>{1, 0, 2, 4, 0, 7, 1, 0, 2, 3, 0, 4});
        space.piece_means().remove(values, {PieceMeans::Mean::of_each_piece, PieceMeans::Mean::none});
        EXPECT_THAT(values.read(),
                    testing::ElementsAre(wall ? 0 : -3, 0, -1, 1, 0, wall ? 0 : 3, 1, 0, 2, 3, 0, 4));
    }
}

}  // namespace
}  // namespace spinodal
