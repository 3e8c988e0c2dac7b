#include "engine/io/scattering.hpp"

#include <gmock/gmock.h>

#include <QTemporaryDir>

#include "engine/system/file.hpp"
#include "tests/support/scenarios.hpp"

namespace spinodal {
namespace {

Scattering curve_in(const std::string& text) {
    const QTemporaryDir folder;
    const std::string path = folder.filePath("theirs.dat").toStdString();
    write_text(path, text);
    return read_scattering(path).in_unit("nm");
}

TEST(Scattering, ACurveReadsTheSameHoweverItWasSaved) {
    for (const std::string text :
         {"q,I,error\n0.5,120,3\n2,7,0.25\n", "0.5 120 3\n2 7 0.25\n", "2 7 0.25 0.1\n0.5 120 3 0.1\n",
          "\xef\xbb\xbfq [1/nm];Intensität;σ(I)\r\n0,5;120;3\r\n2;7;0,25\r\n",
          "# Q (1/A)  I(Q) (1/cm)  Idev (1/cm)  Qdev (1/A)\n0.05 120 3 1\n0.2 7 0.25 1\n",
          "frame\tdI\tq (Å⁻¹)\tI(q)\n1\t3\t0.05\t120\n1\t0.25\t0.2\t7\n",
          "q_A^-1,intensity,sigma\n0.05,120,3\n0.1,,\n0.2,7,0.25\n",
          "<X>   <Y>   <dY>\n0.5 120 3\n2 7 0.25\n",
          "Sample description: an alloy\nParent(s): a b\n 5E-01 1.2E+02 3\n 2 7 0.25\ncreator: x\n"}) {
        const Scattering curve = curve_in(text);
        ASSERT_EQ(curve.points.size(), 2) << text;
        for (const auto& [point, right] : {std::pair(curve.points[0], std::array{0.5, 120.0, 3.0}),
                                           std::pair(curve.points[1], std::array{2.0, 7.0, 0.25})})
            EXPECT_THAT((std::array{point.q, point.intensity, point.error}),
                        testing::Pointwise(testing::DoubleEq(), right))
                << text;
    }
    EXPECT_TRUE(std::isnan(curve_in("k,structure_factor,time\n1,2,3\n").points.at(0).error));
    EXPECT_THAT(complaint([] { curve_in("q,before,after\n1,2,3\n"); }),
                testing::HasSubstr("holds the intensity"));
    EXPECT_THAT(complaint([] { curve_in("time,q,I\n1,1,5\n1,2,4\n2,1,7\n2,2,3\n"); }),
                testing::HasSubstr("several curves"));
}

TEST(Scattering, TheScaleIsWeightedByTheErrorsOverTheSharedRange) {
    const StructureFactor flat{{1, 3}, {2, 2}, {1, 1}};
    const Scattering::Fit weighted = curve_in("0.5 99 1\n1 10 1\n2 20 2\n2.5 99 0\n").fit(flat);
    EXPECT_DOUBLE_EQ(weighted.scale, (10 + 20 / 4.0) / (1 + 1 / 4.0) / 2);
    EXPECT_EQ(weighted.points, 2);
    EXPECT_DOUBLE_EQ(curve_in("1 10\n2 20\n").fit(flat).scale, 7.5);
    EXPECT_TRUE(std::isnan(curve_in("4 10\n5 20\n").fit(flat).scale));
}

}  // namespace
}  // namespace spinodal
