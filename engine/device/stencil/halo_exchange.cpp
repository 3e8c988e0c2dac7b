#include "engine/device/stencil/halo_exchange.hpp"

#include <fmt/format.h>

#include "engine/model/scenario/scenario.hpp"
#include "engine/support/system/stopwatch.hpp"

namespace spinodal {
namespace {

std::size_t halo_cells(const Pipeline& pipeline, std::size_t planes) {
    const Grid& grid = pipeline.grid();
    const std::size_t most_ranks = grid.size.at(grid.axes - 1) / planes;
    if (const std::size_t ranks = pipeline.communicator().size(); ranks > most_ranks)
        throw KeyError(
            "grid.size",
            fmt::format(
                "the stencils reach over {} planes, so {} can be shared among at most {} ranks, not {}",
                planes, grid.size_text(), most_ranks, ranks));
    return planes * pipeline.slab().plane_cells;
}

}  // namespace

HaloExchange::HaloExchange(const Pipeline& pipeline, std::size_t inputs, std::size_t planes)
    : pipeline_(pipeline),
      cells_(halo_cells(pipeline, planes)),
      bytes_(cells_ * real_bytes(pipeline.precision())),
      room_(inputs * bytes_),
      ghosts_(pipeline.make_buffer(2 * inputs * cells_)),
      host_(pipeline.queue(), 4 * room_) {}

std::span<std::byte> HaloExchange::message(bool is_sent, int side) const {
    return host_.bytes().subspan(((is_sent ? 0 : 2) + side) * room_, inputs_ * bytes_);
}

void HaloExchange::start(const std::vector<Input>& inputs) {
    inputs_ = inputs.size();
    for (std::size_t i = 0; i < inputs_; ++i) {
        for (const int side : {0, 1}) {
            const std::size_t first = (inputs[i].row + side) * pipeline_.cells() - side * cells_;
            pipeline_.queue().handle().enqueueReadBuffer(inputs[i].values.handle(), CL_FALSE,
                                                         first * real_bytes(pipeline_.precision()), bytes_,
                                                         &message(true, side)[i * bytes_], nullptr, &copied_);
        }
    }
}

void HaloExchange::finish() {
    const Communicator& communicator = pipeline_.communicator();
    pipeline_.queue().handle().flush();
    const Stopwatch watch;
    copied_.wait();
    communicator.seconds().copies += watch.seconds();
    for (const int side : {0, 1}) {
        communicator.shift(message(true, side), message(false, 1 - side), side == 0 ? -1 : 1);
        for (std::size_t i = 0; i < inputs_; ++i)
            pipeline_.queue().handle().enqueueWriteBuffer(ghosts_.handle(), CL_FALSE,
                                                          (2 * i + 1 - side) * bytes_, bytes_,
                                                          &message(false, 1 - side)[i * bytes_]);
    }
}

}  // namespace spinodal
