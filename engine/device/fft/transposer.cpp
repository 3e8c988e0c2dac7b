#include "engine/device/fft/transposer.hpp"

#include "engine/support/system/stopwatch.hpp"

namespace spinodal {
namespace {

std::size_t parts_for(std::size_t total, std::size_t each) {
    return (total + each - 1) / each;
}

}  // namespace

Transposer::Transposer(const Pipeline& pipeline)
    : pipeline_(pipeline),
      most_rows_(
          parts_for(pipeline.grid().size.at(pipeline.grid().axes - 1), pipeline.communicator().size()) *
          pipeline.slab().plane_cells / pipeline.grid().size[0]),
      most_columns_(parts_for(pipeline.grid().size[0] / 2 + 1, pipeline.communicator().size())),
      carry_(pipeline.kernel(
          pipeline.build("kernels/device/fft/vkfft/messages.cl",
                         macros({{"RANK", pipeline.communicator().rank()},
                                 {"RANKS", pipeline.communicator().size()},
                                 {"PLANE_ROWS", pipeline.slab().plane_cells / pipeline.grid().size[0]},
                                 {"MOST_ROWS", most_rows_},
                                 {"MOST_COLUMNS", most_columns_}})),
          "carry")),
      messages_(pipeline.make_buffer(0)) {}

/// The host has room for one round more, since each arrives where the one before it was sent from.
void Transposer::make_room(std::size_t rounds, std::size_t round_bytes) {
    if (const std::size_t size = rounds * round_bytes / real_bytes(pipeline_.precision());
        size > messages_.size()) {
        messages_ = pipeline_.make_buffer(0);
        messages_ = pipeline_.make_buffer(size);
    }
    const std::size_t bytes = (rounds + 1) * round_bytes;
    if (!staging_ || bytes > staging_->bytes().size()) staging_.emplace(pipeline_.queue(), bytes);
}

void Transposer::exchange(Buffer& work, std::size_t channels, Direction direction) {
    constexpr std::size_t least_round = 4 << 20;
    constexpr std::size_t most_rounds = 16;
    const Communicator& communicator = pipeline_.communicator();
    const cl::CommandQueue& queue = pipeline_.queue().handle();
    const std::size_t lines = channels * most_columns_;
    // A line for each rank.
    const std::size_t line_bytes = communicator.size() * most_rows_ * 2 * real_bytes(pipeline_.precision());
    const std::size_t round_lines =
        parts_for(lines, std::clamp<std::size_t>(lines * line_bytes / least_round, 1, most_rounds));
    const std::size_t rounds = parts_for(lines, round_lines);
    const std::size_t bytes = round_lines * line_bytes;
    make_room(rounds, bytes);

    const auto carry = [&](bool packs) {
        carry_
            .bind(work, messages_, packs ? 1 : 0, packs == (direction == Direction::forward) ? 1 : 0,
                  static_cast<int>(lines), static_cast<int>(round_lines))
            .run_items(rounds * round_lines * communicator.size() * most_rows_);
    };
    const auto slot = [&](std::size_t round) {
        return reinterpret_cast<double*>(&staging_->bytes()[round * bytes]);
    };
    carry(true);
    queue.finish();

    const Stopwatch watch;
    const double in_mpi = communicator.seconds().mpi;
    std::vector<cl::Event> copied(rounds);
    const auto copy_out = [&](std::size_t round) {
        queue.enqueueReadBuffer(messages_.handle(), CL_FALSE, round * bytes, bytes, slot(round + 1), nullptr,
                                &copied[round]);
    };
    copy_out(0);
    for (std::size_t round = 0; round < rounds; ++round) {
        if (round + 1 < rounds) copy_out(round + 1);
        queue.flush();
        copied[round].wait();
        communicator.transpose(slot(round + 1), slot(round), bytes / sizeof(double) / communicator.size());
        queue.enqueueWriteBuffer(messages_.handle(), CL_FALSE, round * bytes, bytes, slot(round));
    }
    queue.finish();
    communicator.seconds().copies += watch.seconds() - (communicator.seconds().mpi - in_mpi);
    carry(false);
}

}  // namespace spinodal
