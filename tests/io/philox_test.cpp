#include "engine/support/philox.hpp"

#include <gtest/gtest.h>

namespace spinodal {
namespace {

/// The known answers that its authors publish.
TEST(Philox, GivesThePublishedWords) {
    const auto listed = [](Words words) { return std::vector{words.x, words.y, words.z, words.w}; };
    EXPECT_EQ(listed(philox({0, 0, 0, 0}, 0, 0)), listed({0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
    EXPECT_EQ(listed(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0xa4093822, 0x299f31d0)),
              listed({0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

}  // namespace
}  // namespace spinodal
