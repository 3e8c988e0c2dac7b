#include "engine/device/shapes/labelling.hpp"

#include <gmock/gmock.h>

#include <random>

#include "engine/device/compute/plain_buffers.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

/// By a flood from each cell in turn.
std::vector<int> flooded(const Grid& grid, const std::vector<int>& owners, bool joins_corners) {
    std::vector<int> pieces(grid.cells(), -1);
    int count = 0;
    for (std::size_t seed = 0; seed < grid.cells(); ++seed) {
        if (owners[seed] == 0 || pieces[seed] >= 0) continue;
        pieces[seed] = count++;
        for (std::vector open{seed}; !open.empty();) {
            std::vector near{open.back()};
            open.pop_back();
            for (int axis = 0; axis < 3; ++axis) {
                for (std::size_t i = joins_corners ? near.size() : 1; i-- > 0;) {
                    for (const int side : {2 * axis, 2 * axis + 1})
                        near.push_back(grid.beside(near[i], side).value_or(near[i]));
                }
            }
            for (const std::size_t cell : near) {
                if (owners[cell] == owners[seed] && std::exchange(pieces[cell], pieces[seed]) < 0)
                    open.push_back(cell);
            }
        }
    }
    return pieces;
}

/// Numbered in the order of their first cells.
std::vector<int> renumbered(std::vector<int> pieces) {
    std::map<int, int> numbers{{-1, -1}};
    for (int& piece : pieces) piece = numbers.try_emplace(piece, numbers.size() - 1).first->second;
    return pieces;
}

TEST(Labelling, AgreesWithAFloodOnRandomCells) {
    std::mt19937 random(5);
    for (const Size3 size :
         {Size3{70, 1, 1}, {33, 40, 1}, {64, 31, 1}, {1, 9, 7}, {97, 12, 9}, {2, 2, 2}, {31, 17, 20}}) {
        for (int walls = 0; walls < 8; ++walls) {
            const Grid grid{
                .axes = 3, .size = size, .wall = {(walls & 1) != 0, (walls & 2) != 0, walls >= 4}};
            std::vector<int> owners(grid.cells());
            for (std::size_t cell = 0; cell < owners.size(); ++cell)
                owners[cell] =
                    cell > 0 && random() % 3 == 0 ? owners[cell - 1] : 2 * static_cast<int>(random() % 12);
            Labelling grains(*test_context(), test_context()->make_queue(), grid, true);
            grains.mark_owned(uploaded(test_context()->make_queue(), owners));
            std::vector<std::uint32_t> sizes(grains.find_pieces(true));
            const std::vector<int> labels = grains.labels(0, size[1] * size[2]);
            ASSERT_EQ(renumbered(labels), flooded(grid, owners, true)) << grid.size_text() << ", " << walls;
            for (const int label : labels) {
                if (label >= 0) ++sizes[label];
            }
            EXPECT_EQ(grains.sizes(), sizes);

            for (int& owner : owners) owner = owner < (size[2] > 1 ? 8 : 12) ? 1 : 0;
            ASSERT_EQ(renumbered(pieces_of(*test_context(), grid, {owners.begin(), owners.end()})),
                      flooded(grid, owners, false));
        }
    }
}

}  // namespace
}  // namespace spinodal
