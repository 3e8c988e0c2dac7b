// Checkpoints without a seal, so that damage reaches the parser and all that follows it.

#include "engine/io/results/checkpoint.hpp"

#include <QTemporaryFile>

#include "tests/fuzz/saving.hpp"

void spinodal::fuzz(const std::string& input) {
    QTemporaryFile file;
    expect(file.open() && file.write(input.data(), std::ssize(input)) >= 0 && file.flush(),
           "there is a file");
    const Checkpoint checkpoint = read_checkpoint(file.filesystemFileName());
    expect(!checkpoint.rows.empty(), "a checkpoint has a row");
    expect(count_of(checkpoint.snapshot->saved.arrays.at(Snapshot::fields)) > 0, "a checkpoint has fields");
    expect_to_survive_saving(checkpoint.snapshot->scenario);
}
