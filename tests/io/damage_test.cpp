#include <gmock/gmock.h>
#include <malloc.h>

#include <QTemporaryDir>
#include <fstream>

#include "engine/io/results/checkpoint.hpp"
#include "engine/io/results/hdf5.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/files.hpp"
#include "tests/support/scenarios.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

class Damage : public testing::Test {
protected:
    /// What reading those bytes as a checkpoint throws.
    std::string complaint_about(const std::string& bytes) const {
        std::ofstream(path, std::ios::binary) << bytes;
        return complaint([&] { read_checkpoint(path); });
    }

    const QTemporaryDir folder;
    const std::string path = folder.filePath("kept.h5").toStdString();
    const QString released = source_path("tests/fixtures/format-1/paths/bdf3/checkpoint.h5");
};

TEST_F(Damage, EveryFlippedBitAndEveryCutOfACheckpointIsFound) {
    const Checkpoint checkpoint = read_checkpoint(released.toStdString());
    write_checkpoint(path, *checkpoint.snapshot, checkpoint.rows);
    const std::string whole = read_file(QString::fromStdString(path)).toStdString();
    EXPECT_EQ(read_checkpoint(path).snapshot->saved.arrays, checkpoint.snapshot->saved.arrays);
    EXPECT_EQ(read_checkpoint(path).rows.back().sample, checkpoint.rows.back().sample);

    Dice dice;
    for (std::size_t at = 0; at < whole.size(); at += at < 60 || (at >= 508 && at < 530) ? 1 : 149) {
        std::string flipped = whole;
        flipped[at] = static_cast<char>(flipped[at] ^ 1 << dice.below(8));
        ASSERT_THAT(complaint_about(flipped), HasSubstr("damaged")) << at;
        ASSERT_TRUE(is_checkpoint(path)) << at;
        ASSERT_THAT(complaint_about(whole.substr(0, at)), HasSubstr("damaged")) << at;
    }
    EXPECT_THAT(complaint_about(whole + '\0'), HasSubstr("damaged"));
}

/// They have no checksum, so some damage goes unnoticed. The library crashes on some of these.
TEST_F(Damage, ToACheckpointOfTheFirstReleaseNeverCrashes) {
    const std::string whole = read_file(released).toStdString();
    int refused = 0;
    for (std::size_t at = 8; at < 2000; at += 13) {
        std::string marred = whole;
        marred[at] = static_cast<char>(~marred[at]);
        refused += complaint_about(marred).empty() ? 0 : 1;
    }
    EXPECT_GT(refused, 10);
}

TEST_F(Damage, ACheckpointIsWrittenWithoutASecondCopy) {
    const auto peak_mebibytes = [] {
        const QByteArray status = read_file("/proc/self/status");
        return std::stod(status.mid(status.indexOf("VmHWM:") + 6).toStdString()) / 1024;
    };
    const std::vector<double> values(8 << 20, 0.5);
    const Hdf5Tree tree{
        {}, {}, {{"a", {{values.size()}, {{0, std::as_bytes(std::span(values))}}, sizeof(double)}}}};
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << 5;  // The peak starts again from the present.
    const double before = peak_mebibytes();
    write_hdf5(path, tree);
    EXPECT_LT(peak_mebibytes() - before, 16) << "for an array of 64 MiB";
    EXPECT_TRUE(read_hdf5(path).numbers.at("a") == Numbers(values));
}

}  // namespace
}  // namespace spinodal
