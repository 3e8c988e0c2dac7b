// The program as SPINODAL_GUI=OFF builds it.

#include "tests/commands/command_fixture.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

TEST_F(Commands, WithoutQtARunLeavesTheSameFilesAndAFigureIsRefusedByName) {
    const auto headless = [&](const QStringList& arguments) {
        return finish(*start(program() + "_headless", arguments));
    };
    ASSERT_EQ(run("full", {"time.end=0.1"}).status, 0);
    ASSERT_EQ(headless(command("run", "bare", {"time.end=0.1"})).status, 0);
    expect_same_files("full", "bare", {"c.npy", "c.png", "energy.csv"});
    EXPECT_EQ(headless({"analyze", "bare/c.png"}).output, spinodal({"analyze", "bare/c.png"}).output);

    const Outcome figure = headless({"plot", "bare", "--out", "energy.png"});
    EXPECT_EQ(figure.status, 2);
    EXPECT_THAT(figure.errors, HasSubstr("SPINODAL_GUI=OFF"));
    EXPECT_FALSE(finish(*start("ldd", {program() + "_headless"})).output.contains("libQt"));
}

}  // namespace
}  // namespace spinodal
