#include "engine/device/compute/shared_launches.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <future>
#include <unordered_map>

#include "engine/device/compute/joint_kernels.hpp"

namespace spinodal {
namespace {

/// The size of a round's table and of its outbox, and the most that one read or write may take of those.
constexpr std::size_t round_bytes = 8 << 20;
constexpr std::size_t most_for_host = 1 << 20;
constexpr std::size_t row_alignment = 32;
constexpr std::size_t items_of_a_move = 64;

std::size_t aligned(std::size_t offset, std::size_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

/// The Move of kernels/core/ensemble.cl.
struct MoveRow {
    std::uint64_t to;
    std::uint64_t from;
    std::uint64_t words;
    std::array<std::uint32_t, 2> pattern;
};

bool is_joint(const Command& command) {
    return command.kernel == nullptr ||
           (command.kernel->joint() != nullptr && !command.arguments->row->empty());
}

std::size_t groups_for(const Command& command) {
    return command.kernel != nullptr ? command.groups
                                     : std::min<std::size_t>(std::bit_ceil(command.bytes / 2048 + 1), 1024);
}

bool go_together(const Command& a, const Command& b) {
    return a.kernel == b.kernel && a.items == b.items && groups_for(a) == groups_for(b) && is_joint(a) &&
           is_joint(b);
}

}  // namespace

void KernelArguments::make_row() {
    std::string& bytes = row.emplace();
    const auto add = [&](std::string_view value) {
        bytes.resize(
            aligned(bytes.size(), std::min(row_alignment, std::size_t{1} << std::countr_zero(value.size()))));
        bytes += value;
    };
    for (const Entry& entry : entries) {
        if (entry.memory && !entry.memory.place()) return bytes.clear();
        const auto place =
            std::bit_cast<std::array<char, 8>>(std::uint64_t{entry.memory.place().value_or(0)});
        add(entry.value.empty() ? std::string_view(place.data(), place.size()) : entry.value);
    }
}

/// The commands of one member, whose thread waits for them.
struct SharedLaunches::Request {
    std::span<const Command> left;
    std::exception_ptr error = {};
    /// Ends that wait, and names other threads for it to wake. So many wake up sooner than one by one.
    std::promise<std::vector<Request*>> answer = {};

    static void wake(std::vector<Request*> requests) {
        // A request is gone as soon as it has its answer, so the promise is taken out first.
        std::promise first = std::move(requests.back()->answer);
        requests.pop_back();
        first.set_value(std::move(requests));
    }
};

/// As many commands as one table holds. It has a row for each, and for each launch a list of its rows.
class SharedLaunches::Round {
public:
    explicit Round(SharedLaunches& shared)
        : shared_(shared),
          table_(shared.host_.bytes().first(round_bytes)),
          outbox_(shared.host_.bytes().last(round_bytes)) {}

    /// Plans a launch for the next command of that request, and of all that can share it. Returns whether
    /// there was room.
    bool add(Request& first, const std::vector<Request*>& all) {
        const Command& lead = first.left.front();
        std::vector<std::uint64_t> rows;
        const auto take = [&](Request& request) {
            if (!has_room_for(request.left.front(), all.size())) return;
            rows.push_back(is_joint(lead) ? row_for(request.left.front()) : 0);
            request.left = request.left.subspan(1);
        };
        take(first);
        if (rows.empty()) return false;
        for (Request* other : all) {
            if (other != &first && !other->left.empty() && go_together(lead, other->left.front()))
                take(*other);
        }
        launches_.push_back({&lead, put(std::as_bytes(std::span(rows))), rows.size()});
        shared_.asked_ += std::ssize(rows);
        ++shared_.made_;
        return true;
    }

    void run() const {
        const cl::CommandQueue& queue = shared_.queue_;
        const cl::Buffer& arena = shared_.arena_->whole();
        queue.enqueueWriteBuffer(arena, CL_FALSE, shared_.table_.place().value(), table_used_, table_.data());
        for (const auto& [command, list, members] : launches_) {
            const std::size_t items = command->kernel != nullptr ? command->items : items_of_a_move;
            cl::Kernel& kernel = command->kernel == nullptr ? shared_.move_
                                 : is_joint(*command)       ? command->kernel->joint
                                                            : command->kernel->alone;
            if (is_joint(*command)) {
                kernel.setArg(0, arena);
                kernel.setArg(1, list);
            } else {
                bind(kernel, *command->arguments);
            }
            queue.enqueueNDRangeKernel(kernel, cl::NullRange, {groups_for(*command) * items, members},
                                       {items, 1});
        }
        if (outbox_used_ > 0)
            queue.enqueueReadBuffer(arena, CL_FALSE, shared_.outbox_.place().value(), outbox_used_,
                                    outbox_.data());
        queue.finish();
        for (const auto& [command, offset] : reads_)
            std::memcpy(command->to_host, &outbox_[offset], command->bytes);
    }

private:
    struct Launch {
        const Command* command;
        std::uint64_t list;
        std::size_t members;
    };

    static void bind(cl::Kernel& kernel, const KernelArguments& arguments) {
        for (cl_uint i = 0; const auto& [memory, value] : arguments.entries)
            value.empty() ? kernel.setArg(i++, memory.handle())
                          : kernel.setArg(i++, value.size(), value.data());
    }

    bool has_room_for(const Command& command, std::size_t members) const {
        const std::size_t row = command.kernel != nullptr ? command.arguments->row->size() : sizeof(MoveRow);
        const std::size_t written = command.from_host != nullptr ? command.bytes : 0;
        const std::size_t read = command.to_host != nullptr ? command.bytes : 0;
        return table_used_ + row + written + members * sizeof(std::uint64_t) + 3 * row_alignment <=
                   round_bytes &&
               outbox_used_ + read <= round_bytes;
    }

    /// Returns their place in the arena.
    std::uint64_t put(std::span<const std::byte> bytes) {
        const std::size_t offset =
            std::exchange(table_used_, aligned(table_used_ + bytes.size(), row_alignment));
        std::ranges::copy(bytes, &table_[offset]);
        return shared_.table_.place().value() + offset;
    }

    std::uint64_t row_for(const Command& command) {
        if (command.kernel != nullptr) {
            const auto [known, is_new] = rows_.try_emplace(command.arguments.get());
            if (is_new) known->second = put(std::as_bytes(std::span(command.arguments->row.value())));
            return known->second;
        }
        const auto place = [](const Command::Place& at) { return at.memory.place().value_or(0) + at.offset; };
        MoveRow row{place(command.to), place(command.from), command.bytes / 4, command.pattern};
        if (command.from_host != nullptr) row.from = put({command.from_host, command.bytes});
        if (command.to_host != nullptr) {
            row.to = shared_.outbox_.place().value() + outbox_used_;
            reads_.emplace_back(&command, std::exchange(outbox_used_, outbox_used_ + command.bytes));
        }
        return put(std::as_bytes(std::span(&row, 1)));
    }

    SharedLaunches& shared_;
    std::span<std::byte> table_;
    std::span<std::byte> outbox_;
    std::size_t table_used_ = 0;
    std::size_t outbox_used_ = 0;
    std::unordered_map<const KernelArguments*, std::uint64_t> rows_;
    std::vector<Launch> launches_;
    std::vector<std::pair<const Command*, std::size_t>> reads_;
};

/// The outbox comes first, so that the place 0 can stand for no memory.
SharedLaunches::SharedLaunches(cl::CommandQueue queue, const cl::Program& mover, std::size_t bytes)
    : queue_(std::move(queue)),
      arena_(std::make_shared<Arena>(queue_.getInfo<CL_QUEUE_CONTEXT>(), bytes + 2 * round_bytes)),
      outbox_(arena_->allocate(round_bytes)),
      table_(arena_->allocate(round_bytes)),
      host_(Queue(queue_), 2 * round_bytes),
      move_(mover, "move_words"),
      server_(std::bind_front(&SharedLaunches::keep_serving, this)) {}

bool SharedLaunches::can_make(const Command& move) {
    const auto suits = [](const Command::Place& at) {
        return !at.memory || (at.memory.place() && at.offset % 4 == 0);
    };
    const bool meets_host = move.from_host != nullptr || move.to_host != nullptr;
    return suits(move.from) && suits(move.to) && move.bytes % 4 == 0 &&
           (!meets_host || move.bytes <= most_for_host);
}

SharedKernel& SharedLaunches::kernel(const cl::Program& program, const std::string& name) {
    const std::lock_guard lock(mutex_);
    if (const auto known = kernels_.find({program(), name}); known != kernels_.end()) return known->second;
    const cl::Device device = queue_.getInfo<CL_QUEUE_DEVICE>();
    SharedKernel made{cl::Kernel(program, name.c_str()), joint_kernel(program, name, device)};
    made.argument_count = made.alone.getInfo<CL_KERNEL_NUM_ARGS>();
    made.largest_group = (made.joint() != nullptr ? made.joint : made.alone)
                             .getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device);
    return kernels_.emplace(std::pair(program(), name), std::move(made)).first->second;
}

void SharedLaunches::carry_out(std::span<const Command> commands) {
    Request own{commands};
    std::future<std::vector<Request*>> done = own.answer.get_future();
    {
        const std::lock_guard lock(mutex_);
        waiting_.push_back(&own);
    }
    has_requests_.notify_one();
    for (std::vector<Request*> others = done.get(); !others.empty(); others.resize(others.size() / 2))
        Request::wake({others.begin() + std::ssize(others) / 2, others.end()});
    if (own.error) std::rethrow_exception(own.error);
}

/// Requests that come meanwhile are served next, so the busier the device is, the more members share a
/// launch.
void SharedLaunches::keep_serving(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (has_requests_.wait(lock, stop, [&] { return !waiting_.empty(); })) {
        std::vector<Request*> requests = std::exchange(waiting_, {});
        lock.unlock();
        try {
            serve(requests);
        } catch (const std::exception&) {
            for (Request* request : requests) request->error = std::current_exception();
        }
        Request::wake(std::move(requests));
        lock.lock();
    }
}

/// The longest list leads, so that a member with fewer iterations waits for the others where they meet again.
void SharedLaunches::serve(const std::vector<Request*>& requests) {
    const auto longest = [&]() -> Request& {
        return *std::ranges::max(requests, {}, [](const Request* request) { return request->left.size(); });
    };
    while (!longest().left.empty()) {
        Round round(*this);
        for (Request* next = &longest(); !next->left.empty() && round.add(*next, requests);)
            next = &longest();
        round.run();
    }
}

}  // namespace spinodal
