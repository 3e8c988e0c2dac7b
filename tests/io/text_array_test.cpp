#include <gmock/gmock.h>

#include "engine/io/raster/raster.hpp"
#include "tests/support/scenarios.hpp"

namespace spinodal {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(TextArray, ReadsTheSameHoweverItWasSaved) {
    for (const char* text :
         {"0.5 1 -2\n3 4 5e3\n", "0.5,1,-2\r\n3,4,5000\r\n", "\ufeff0,5;1;-2;\n3;4;5000;\n",
          "# made by hand\n0.5\t1\t-2\n\n% a pause\n3\t4\t5000", "0.5, 1, -2\n3, 4, 5000\n",
          "Run 3\nV1,V2,V3\n0.5,1,-2\n3,4,5000\n", ",0,1,2\n0,0.5,1,-2\n1,3,4,5000\n",
          "0,1,2\n0.5,1,-2\n3,4,5000\n", "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0.5,1,-2\n\"2\",3,4,5000\n",
          "x,y,c\n0,0,0.5\n0,2,3\n0.1,0,1\n0.1,2,4\n0.2,0,-2\n0.2,2,5000\n",
          "x,y,c,note\n-,-,-,\n0,0,0.5,a\n1,0,1,\n2,0,-2,b\n0,1,3,c\n1,1,4,d\n2,1,5000,e\n",
          "% Model: a.mph\n% X  Y  c (mol)\n0 0 0.5\n1 0 1\n2 0 -2\n0 1 3\n1 1 4\n2 1 5000\n"}) {
        const Raster raster = decode_raster(text);
        EXPECT_EQ(raster.size_text(), "3 × 2") << text;
        EXPECT_THAT(raster.values, ElementsAre(0.5, 1, -2, 3, 4, 5000)) << text;
    }
    for (const char* text : {"1\n2\n3\n", "1 2 3", "c\n1\n2\n3\n", "x,c\n0,1\n5,2\n10,3\n"}) {
        EXPECT_EQ(decode_raster(text).size_text(), "3") << text;
        EXPECT_THAT(decode_raster(text).values, ElementsAre(1, 2, 3)) << text;
    }
    EXPECT_THAT(decode_raster("x,y,a,b\n0,0,1,5\n0.5,0,2,6\n0,2,3,7\n0.5,2,4,8\n", {"b"}).values,
                ElementsAre(5, 6, 7, 8));
    EXPECT_THAT(decode_raster("x,y,a\n0,0,1\n0.5,0,2\n0,2,3\n0.5,2,4\n").calibration.spacing,
                ElementsAre(0.5, 2));
    EXPECT_THAT(decode_raster("1,5\n2,25\n", {.decimal = "comma"}).values, ElementsAre(1.5, 2.25));
    EXPECT_THAT(decode_raster("nan,1\n2,\n").values, ElementsAre(testing::IsNan(), 1, 2, testing::IsNan()));
}

TEST(TextArray, WhatIsWrongIsNamed) {
    for (const auto& [text, cause] :
         std::map<std::string, std::string>{{"1 2 3\n4 5\n6 7 8\n", "line 2 has 2 values, but others have 3"},
                                            {"1 2\n3 4 5\n6 7 8\n", "line 1 has 2 values"},
                                            {"1 2 3\n4 5 6\n7", "line 3 has 1 values"},
                                            {"oops,2\n3,4\n5,6\n", "line 1: \"oops\" is not a number"},
                                            {"1,2\n3,4\nTotal,6\n", "line 3: \"Total\" is not a number"},
                                            {"1,000;2,000\n3,000;4,000\n", "may have a decimal mark"},
                                            {"x,y,c\n0,0,1\n1,0,2\n0,1,3\n", "not those of an even grid"},
                                            {"x,c\n0,1\n1,2\n5,3\n", "not those of an even grid"},
                                            {"[grid]\nsize = [4]\n", "no table of numbers"},
                                            {"#DIV/0!,2\n3,4\n5,6\n", "line 1: \"#DIV/0!\" is not a number"},
                                            {"x,y,c\n0,0,\n1,0,\n0,1,\n1,1,\n", "no array of real numbers"},
                                            {"x,c\n0,1\nnan,2\n2,3\n", "line 3: \"nan\" is no coordinate"},
                                            {"", "no table of numbers"}})
        EXPECT_THAT(complaint([&bytes = text] { decode_raster(bytes); }), HasSubstr(cause)) << text;
}

TEST(Netpbm, KeepsEveryBit) {
    using namespace std::string_literals;
    EXPECT_THAT(decode_raster("P5\n2 1\n65535\n\x00\x01\x80\x01"s).values,
                ElementsAre(1 / 65535.0, 32769 / 65535.0));
    EXPECT_THAT(decode_raster("P2\n# a camera\n2 1\n4095\n1 4095").values, ElementsAre(1 / 4095.0, 1));
    EXPECT_THAT(decode_raster("P6 1 1 1000 \x00\x07\x00\x07\x00\x07"s).values, ElementsAre(0.007));
    EXPECT_THAT(decode_raster("P1\n2 1\n1 0").values, ElementsAre(0, 1));
    EXPECT_THAT(complaint([] { decode_raster("P5\n2 2\n65535\n\x01\x01"); }), HasSubstr("cut short"));
}

}  // namespace
}  // namespace spinodal
