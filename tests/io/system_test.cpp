// What the engine asks of the operating system, beside libraries that have ideas of their own.

#include <fcntl.h>
#include <gtest/gtest.h>
#include <pthread.h>
#include <sched.h>

#include <csignal>

#include "engine/device/compute/compiler_pool.hpp"
#include "engine/support/system/file.hpp"

namespace spinodal {
namespace {

TEST(System, AFileThatRanksShareIsWrittenThroughAndKeepsItsOtherBytes) {
    const TemporaryFile file("0123456789");
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened(os::open(file.path(), os::shared_mode),
                                                                 std::fclose);
    EXPECT_EQ(fcntl(fileno(opened.get()), F_GETFL) & O_DSYNC, O_DSYNC);
    OutputFile(file.path(), os::shared_mode).write(Piece{3, std::as_bytes(std::span("ab", 2))});
    EXPECT_EQ(InputFile(file.path()).read(99), "012ab56789");
}

TEST(System, ATrialRunsNoLibrarysForkHandler) {
    static int forks = 0;
    pthread_atfork([] { ++forks; }, nullptr, nullptr);
    EXPECT_TRUE(os::survives_trial([] {}, 5));
    EXPECT_FALSE(os::survives_trial([] { std::abort(); }, 5));
    EXPECT_EQ(forks, 0);
}

TEST(System, ATrialThatRunsOutOfPatienceIsMadeAgain) {
    const TemporaryFile tries("");
    const auto stuck_once = [&] {
        OutputFile(tries.path(), "ab").write("x");
        if (file_size(tries.path()) == 1) std::raise(SIGALRM);
    };
    EXPECT_TRUE(os::survives_trial(stuck_once, 5));
    EXPECT_EQ(file_size(tries.path()), 2);
}

TEST(System, HelpersCountOnlyTheCoresThatTheProcessMayUse) {
    cpu_set_t all;
    sched_getaffinity(0, sizeof(all), &all);
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof(one), &one), 0);
    const int helpers = CompilerPool::helpers_for({.name = {}, .platform = {}, .memory = 80ULL << 30});
    sched_setaffinity(0, sizeof(all), &all);
    EXPECT_LT(helpers, 0);  // It lacks even the two that it leaves to this process.
}

}  // namespace
}  // namespace spinodal
