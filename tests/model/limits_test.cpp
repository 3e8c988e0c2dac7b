#include <fmt/format.h>
#include <gmock/gmock.h>

#include <QTemporaryFile>

#include "engine/io/table/foreign_table.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/run/study/sweep_plan.hpp"
#include "tests/support/scenarios.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

/// The pattern for each of 0 … count − 1, which stands at {0}, and its successor at {1}.
std::string repeated(const std::string& pattern, int count) {
    std::string text;
    for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
    return text;
}

std::string with(const std::string& more) {
    return complaint([&] { read_scenario(double_well_text + more, "test.toml"); });
}

TEST(Limits, EachTakesItsMostAndRefusesOneMore) {
    const auto formula = [](const std::string& text) { return with("[definitions]\na = '" + text + "'"); };
    const std::vector<std::tuple<int, std::function<std::string(int)>, const char*>> limits{
        {20'000, [&](int n) { return formula("c" + std::string(n - 1, ' ')); }, "longer than 20000"},
        {200, [&](int n) { return formula(std::string(n - 1, '(') + "c" + std::string(n - 1, ')')); },
         "200 deep"},
        {2000, [](int n) { return with("[definitions]\n" + repeated("a{0} = 'c'\n", n)); }, "at most 2000"},
        {230, [](int n) { return with("[definitions]\n" + std::string(n, 'a') + " = 1"); }, "230 bytes"},
        {128, [](int n) { return with(repeated("[fields.u{0}]\ninitial = 0\n", n - 1)); }, "128 fields"},
        {100'000, [](int n) { return with("[output]\ntimes = [" + repeated("{0},", n) + "]"); },
         "at most 100000"},
        {100'000,
         [](int n) {
             return complaint(
                 [&] { SweepPlan([](const auto&) { return double_well({"time.end=1"}); }, {}, n); });
         },
         "the most are 100000"}};
    for (const auto& [most, attempt, cause] : limits) {
        EXPECT_EQ(attempt(most), "") << cause;
        EXPECT_THAT(attempt(most + 1), HasSubstr(cause));
    }
}

TEST(Limits, DefinitionsCannotGetRoundThoseOfAFormula) {
    EXPECT_THAT(with("[definitions]\n" + repeated("'a{0}(u)' = 'a{1}(u + 1) * a{1}(2 * u)'\n", 30) +
                     "'a30(u)' = 'u'\nall = 'a0(c)'"),
                HasSubstr("more than 1000000 terms"));
    EXPECT_THAT(with("[definitions]\n" + repeated("a{0} = 'a{1}'\n", 300) + "a300 = 1"),
                HasSubstr("200 deep"));
    EXPECT_EQ(with("[definitions]\n" + repeated("a{0} = 'a{1} * a{1} + c'\n", 90) + "a90 = 1"), "");
}

TEST(Limits, AKeyOfVeryManyPartsIsRefusedAndDotsElsewhereAreNot) {
    const std::string key = repeated("a.", 200'000) + 'a';
    for (const std::string& text :
         {key + " = 1", '[' + key + ']', "[[" + key + "]]", "a = { " + key + " = 1 }",
          repeated("'a' . \"b\".", 50'000) + "a = 1", "a = '''x''''\n" + key + " = 1"})
        EXPECT_THAT(with(text), AllOf(HasSubstr("test.toml, line 1"), HasSubstr("at most 16 dotted parts")));
    EXPECT_NE(complaint([&] { double_well({"parameters.mean={ " + key + " = 1 }"}); }), "");
    const std::string dots(40, '.');
    EXPECT_EQ(with("# " + dots + "\n[units]\ntime = \"\\\"" + dots + "\"\nlength = '''\n'" + dots + "'''"),
              "");
    EXPECT_EQ(double_well({"fields.c.initial=0" + repeated(" + 0.5", 40)}).fields[0].initial.formula.size(),
              241);
}

/// The file is a hole, which takes no room on the disk.
TEST(Limits, AHugeFileIsRefusedUnread) {
    QTemporaryFile file;
    ASSERT_TRUE(file.open() && file.resize(qint64{1} << 38));
    const std::string path = file.fileName().toStdString();
    EXPECT_THAT(complaint([&] { load_scenario(path); }), HasSubstr("over 16 MiB"));
    EXPECT_THAT(complaint([&] { ForeignTable{path}; }), HasSubstr("over 256 MiB"));
    EXPECT_THAT(with("[fields.d]\ninitial = { file = '" + path + "' }"), HasSubstr("over 9 GiB"));
}

TEST(Limits, SeedsDoNotWrapRound) {
    const auto load = [](const auto&) {
        return double_well({"time.end=1", "time.seed=9223372036854775807"});
    };
    EXPECT_EQ(SweepPlan(load, {}, 1).runs().size(), 1);
    EXPECT_THAT(complaint([&] { SweepPlan(load, {}, 2); }), HasSubstr("too large"));
}

TEST(Limits, TextThatCouldNotBeSavedIsRefused) {
    EXPECT_THAT(complaint([] { double_well({"title=caf\xe9"}); }), HasSubstr("UTF-8"));
    EXPECT_THAT(complaint([] { double_well({"fields.\xb5.initial=0"}); }), HasSubstr("UTF-8"));
    EXPECT_THAT(
        complaint([] { read_scenario(double_well_text, "a.toml", {"grid.mask={file='a.png'}"}, "caf\xe9"); }),
        HasSubstr("UTF-8"));
}

}  // namespace
}  // namespace spinodal
