#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>

#include "engine/io/raster/raster.hpp"
#include "tests/support/scenarios.hpp"

namespace spinodal {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Along each row, φ₂ in degrees. A hexagonal lattice is the same after 60°, and a cubic one after 90°.
constexpr std::array third_angles{10, 12, 72, 162, 162, 150};

std::string ctf_scan(int laue_group) {
    std::string text = fmt::format(
        "Channel Text File\r\nPrj\tC:\\a b.cpr\r\nXCells\t6\r\nYCells\t2\r\nXStep\t0,5\r\nPhases\t1\r\n"
        "3,52;3,52;3,52\t90;90;90\tMetal of ours\t{}\t225\r\n"
        "Phase\tX\tY\tBands\tError\tEuler1\tEuler2\tEuler3\tMAD\tBC\tBS\r\n",
        laue_group);
    for (int i = 0; i < 12; ++i)
        text += fmt::format("{}\t{},{}\t{},0\t8\t0\t20,0\t30,5\t{}\t0,4\t{}\t200\r\n", i == 11 ? 0 : 1,
                            i % 6 / 2, i % 2 * 5, i / 6, third_angles.at(i % 6), 100 + i);
    return text;
}

TEST(Ebsd, GrainsFollowTheSymmetryOfTheirPhase) {
    const Raster cubic = decode_raster(ctf_scan(11));
    EXPECT_THAT(cubic.values, ElementsAre(1, 1, 2, 2, 2, 3, 1, 1, 2, 2, 2, 0));
    EXPECT_EQ(cubic.calibration.text(), "0.5 × 1 µm");
    EXPECT_THAT(decode_raster(ctf_scan(9)).values, ElementsAre(1, 1, 1, 2, 2, 3, 1, 1, 1, 2, 2, 0));
    EXPECT_EQ(decode_raster(ctf_scan(9), {.field = "BC"}).values.back(), 111);
    EXPECT_THAT(complaint([] { decode_raster(ctf_scan(12)); }), HasSubstr("symmetry 12"));
    EXPECT_THAT(complaint([] { decode_raster(ctf_scan(9).substr(0, ctf_scan(9).rfind("\n0\t"))); }),
                HasSubstr("has 5 points"));
}

TEST(Ebsd, AHexagonalScanFillsItsShorterRows) {
    std::string text =
        "# TEM_PIXperUM  1.0\n# Phase 1\n# MaterialName  \tTitanium\n# Symmetry  62\n# GRID: HexGrid\n#\n";
    for (int i = 0; i < 11; ++i)
        text += fmt::format("  0.35000   0.53000   {:.5f}  {:.5f}  {:.5f} 900.1  {:.3f}  0  1  0.5\n",
                            third_angles.at(i % 6) * std::numbers::pi / 180, i % 6 + (i < 6 ? 0 : 0.5),
                            i < 6 ? 0 : 0.866, i == 0 ? -1 : 0.7);
    EXPECT_THAT(decode_raster(text).values, ElementsAre(0, 1, 1, 2, 2, 3, 1, 1, 1, 2, 2, 2));
}

}  // namespace
}  // namespace spinodal
