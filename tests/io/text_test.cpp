#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "engine/support/text/digest.hpp"
#include "engine/support/text/json.hpp"
#include "engine/support/text/pattern.hpp"
#include "engine/support/text/unicode.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {
namespace {

using testing::ElementsAre;
using namespace std::string_literals;

TEST(Text, AByteOrderMarkNamesTheEncoding) {
    for (const std::string& bytes :
         {"κ=1"s, "\xEF\xBB\xBFκ=1"s, "\xFF\xFE\xBA\x03=\0001\0"s, "\xFE\xFF\x03\xBA\0=\0001"s})
        EXPECT_EQ(decoded_text(bytes), "κ=1");
    EXPECT_FALSE(is_utf8("\xB5m"));
    EXPECT_EQ(first_characters("µm²s", 3), "µm²");
}

TEST(Text, ANumberIsAllOfItsText) {
    EXPECT_EQ(number_from<double>(" 1.5e3\t"), 1500);
    EXPECT_EQ(number_from<double>("1.5 m"), std::nullopt);
    EXPECT_EQ(number_from<int>("1.5"), std::nullopt);
    EXPECT_THAT(words_of(" a\tb  c\r\n"), ElementsAre("a", "b", "c"));
}

TEST(Text, APatternFindsSplitsAndReplacesInAnyBytes) {
    const Pattern number(R"((\d+)x)");
    EXPECT_EQ(number.group_in("\xFF 12x"), "12");
    EXPECT_THAT(number.split("a1xb22x"), ElementsAre("a", "b", ""));
    EXPECT_EQ(number.replace("a1xb", "$1"), "a$1b");
}

TEST(Text, JsonHasWholeNumbersAndNoNan) {
    const std::string text = json_text({{"steps", 3.0}, {"length", NAN}, {"name", "a\"\xFF"}});
    EXPECT_THAT(text, testing::HasSubstr("\"steps\": 3\n"));
    EXPECT_TRUE(Json::parse(text).at("length").is_null());
}

TEST(Text, TheDigestIsSha256) {
    EXPECT_EQ(digest_of("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

}  // namespace
}  // namespace spinodal
