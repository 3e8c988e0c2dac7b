#include "engine/io/results/scattering.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <QTemporaryDir>

#include "engine/support/system/file.hpp"
#include "engine/support/text/pattern.hpp"
#include "tests/support/scenarios.hpp"

namespace spinodal {
namespace {

Scattering curve_in(const std::string& text) {
    const QTemporaryDir folder;
    const std::string path = folder.filePath("theirs.dat").toStdString();
    write_text(path, text);
    return read_scattering(path).back().in_unit("nm");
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

/// Twelve lines in that format, from q, I and the error.
std::string measured_lines(const char* format) {
    std::string lines;
    for (int i = 1; i <= 12; ++i) lines += fmt::format(fmt::runtime(format), 0.25 * i, 100.0 - i, 0.5 * i);
    return lines;
}

void expect_measured_lines(const std::string& text, double per_nanometre = 1) {
    const Scattering curve = curve_in(text);
    ASSERT_EQ(curve.points.size(), 12) << text;
    for (int i = 1; const auto& [q, intensity, error] : curve.points) {
        EXPECT_THAT((std::array{q, intensity, error}),
                    testing::Pointwise(testing::DoubleEq(), {0.25 * i * per_nanometre, 100.0 - i, 0.5 * i}))
            << text;
        ++i;
    }
}

TEST(Scattering, TheNumbersOfAnInstrumentsNotesAreNoPoints) {
    const std::string rows = measured_lines("{:10.4f}{:14.5E}{:14.5E}\n");
    for (const std::string head :
         {"gel\nSAXS BOX\n 12 0 0 0 0 0 0 0\n 20.0 267.0 0.0 1.0 0.1542\n 0.0 0.0 0.0 0.0 0.0\n",
          " Q from 0.25 to 3.0 at 12 points\n 12 0 0 0 1 12 0\n 0 0 0 0\n 3 (F10.4,2E14.5)\n", "12 0.154\n",
          "distance 1.5 2.5\nq I sigma\n", "cell 3\n1 2 3\n4 5 6 7\nq I sigma\n"}) {
        expect_measured_lines(head + rows);
        expect_measured_lines(head + rows + "Counts\n5000 60\n1 2 3 4 5\n");
    }
    expect_measured_lines(
        "MON CNT  LAMBDA  DET DIST  AVE\n2e+07 8 13.2 Circular\n"
        "The 5 columns are | Q (1/A) | I(Q) (1/cm) | std. dev. I(Q) (1/cm) | sigmaQ | meanQ|\n" +
            measured_lines("{0} {1} {2} 0.01 {0}\n"),
        10);
    expect_measured_lines(
        "The 3 columns are | Q (1/A) | I(Q) | std. dev. I(Q)|\t\t\n" + measured_lines("{}\t{}\t{}\n"), 10);
    expect_measured_lines("12 0 0 0 1 12 0\n0 0 0 0\n3 (F10.4,2E14.5)\n" + measured_lines("{} {} {} 0.01\n"));
    expect_measured_lines("3e+07 5 C\nAVTYPE=Circular\n0 -1.#IND 0 0 0 1\n" +
                          measured_lines("{0} {1} {2} 0.01 {0} 1\n"));
    // Rows that lack a cell, or have a wrong one, are still rows.
    EXPECT_EQ(curve_in("q I sigma\n0.1 5\n0.2 4\n" + rows + "4 1\n").points.size(), 15);
    EXPECT_THAT(complaint([&] { curve_in("0.1 5 l\n" + rows); }), testing::HasSubstr("line 1"));
    EXPECT_THAT(complaint([&] { curve_in(rows + "overflow\n" + rows); }), testing::HasSubstr("line 13"));
}

TEST(Scattering, CansasXmlIsReadInItsUnit) {
    const std::string points =
        measured_lines(R"(<Idata><Q unit="1/A">{}</Q><I unit="1/cm"> {} </I><Idev>{}</Idev><Qdev/></Idata>)");
    const std::string file =
        R"(<?xml version="1.0"?><!-- 1 2 --><SASroot xmlns="urn:cansas1d:1.1"><SASentry>)"
        "<SASdata><Idata><Q>1</Q><I>2</I></Idata></SASdata><SASdata>" +
        points + "</SASdata></SASentry></SASroot>";
    expect_measured_lines(file, 10);
    expect_measured_lines(
        "\xef\xbb\xbf" + Pattern("</").replace(Pattern("<(?=\\w)").replace(file, "<c:"), "</c:"), 10);
    expect_measured_lines(Pattern("1/A").replace(file, "1/cm"), 1e-7);
    EXPECT_THAT(complaint([&] { curve_in(file.substr(0, 400)); }), testing::HasSubstr("cut short"));
    EXPECT_THAT(complaint([&] { curve_in(Pattern("> 97 <").replace(file, ">9,7<")); }),
                testing::HasSubstr("\"9,7\" is not a number"));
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
