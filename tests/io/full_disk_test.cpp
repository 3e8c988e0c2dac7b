#include <gmock/gmock.h>
#include <sys/resource.h>

#include <QTemporaryDir>
#include <csignal>
#include <random>

#include "engine/io/results/checkpoint.hpp"
#include "engine/io/results/image.hpp"
#include "engine/support/system/file.hpp"
#include "tests/support/files.hpp"

namespace spinodal {
namespace {

/// What the action throws while no file can grow beyond that size.
std::string failure_within(rlim_t bytes, const std::function<void()>& action) {
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit tight{bytes, usual.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &tight);
    std::string said;
    try {
        action();
    } catch (const std::runtime_error& error) {
        said = error.what();
    }
    setrlimit(RLIMIT_FSIZE, &usual);
    return said;
}

TEST(FullDisk, WhereverAWriteEndsTheOldFileStaysAndTheNextWriteWorks) {
    const QTemporaryDir folder;
    const QString name = folder.filePath("kept");
    const std::string path = name.toStdString();
    const Checkpoint checkpoint = read_checkpoint(source_path("tests/fixtures/format-1").toStdString());
    Image noise{200, 100, std::vector<Rgb>(20'000)};
    std::ranges::generate(noise.pixels, std::mt19937(1));
    for (const auto& write : std::vector<std::function<void()>>{
             [&] { write_text(path, std::string(100'000, 'a')); }, [&] { write_png(path, noise); },
             [&] { write_checkpoint(path, *checkpoint.snapshot, checkpoint.rows); }}) {
        write();
        const QByteArray whole = read_file(name);
        for (int part = 0; part <= 40; ++part) {
            EXPECT_THAT(failure_within((whole.size() - 1) * part / 40, write),
                        testing::HasSubstr("File too large"));
            ASSERT_TRUE(read_file(name) == whole) << part;
            ASSERT_EQ(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden), QStringList{"kept"});
        }
        EXPECT_EQ(failure_within(whole.size(), write), "");
    }
    EXPECT_EQ(read_checkpoint(path).rows.size(), checkpoint.rows.size());
}

}  // namespace
}  // namespace spinodal
