#include "engine/model/formula/linear_algebra.hpp"

#include <tuple>

namespace spinodal {

std::vector<Expression> solved(ExpressionMatrix matrix, std::vector<Expression> right, bool pivots) {
    const std::size_t count = right.size();
    for (std::size_t i = 0; i < count; ++i) matrix[i].push_back(right[i]);
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t row = i + 1; pivots && row < count; ++row) {
            if (matrix[row][i].equals(0)) continue;
            const Expression swaps =
                matrix[i][i].equals(0)
                    ? right[0].graph->constant(1)
                    : (matrix[row][i].with(Op::abs) - matrix[i][i].with(Op::abs)).with(Op::step);
            for (std::size_t j = i; j <= count; ++j)
                std::tie(matrix[i][j], matrix[row][j]) = std::pair(
                    chosen(swaps, matrix[row][j], matrix[i][j]), chosen(swaps, matrix[i][j], matrix[row][j]));
        }
        for (std::size_t row = 0; row < count; ++row) {
            if (row == i) continue;
            const Expression factor = matrix[row][i] / matrix[i][i];
            for (std::size_t j = i + 1; j <= count; ++j)
                matrix[row][j] = matrix[row][j] - factor * matrix[i][j];
        }
    }
    for (std::size_t i = 0; i < count; ++i) right[i] = matrix[i][count] / matrix[i][i];
    return right;
}

}  // namespace spinodal
