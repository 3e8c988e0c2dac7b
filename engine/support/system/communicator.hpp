#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/support/system/transport.hpp"

namespace spinodal {

/// The processes that share one grid. By default it is this one alone, without MPI. Every rank must make the
/// same calls in the same order, and gets the same result.
class Communicator {
public:
    /// The time that this rank has waited for each.
    struct Seconds {
        double mpi = 0;
        double copies = 0;
    };

    /// Starts MPI. Throws an InputError where this installation has none.
    static Communicator join();

    bool is_distributed() const { return transport_ != nullptr; }
    int rank() const { return is_distributed() ? transport_->rank : 0; }
    int size() const { return is_distributed() ? transport_->size : 1; }
    int rank_on_node() const { return is_distributed() ? transport_->rank_on_node : 0; }
    /// The one that speaks, and writes the small files.
    bool leads() const { return rank() == 0; }

    /// The numbers of each rank in turn. For the first, all have as many.
    std::vector<double> gathered(std::vector<double> own) const;
    std::vector<double> joined(std::vector<double> own) const;
    /// Entry by entry, in the order of the ranks.
    std::vector<double> summed(std::vector<double> own) const;
    double least(double own) const;
    /// The leader's.
    std::string told(const std::string& text) const;
    /// Those of the next rank, and for the last those of the first.
    std::vector<double> from_next(std::vector<double> own) const;
    /// Waits for all.
    void meet() const { least(0); }

    /// These four are those of the Transport, so it must be distributed.
    void shift(std::span<const std::byte> sent, std::span<std::byte> received, int places) const;
    void transpose(double* from, double* to, std::size_t each) const;
    void finish() const { transport_->finish(); }
    void abort(int status) const { transport_->abort(status); }

    /// All copies of a communicator share them.
    Seconds& seconds() const { return *seconds_; }

private:
    std::vector<double> gather(const std::vector<double>& own, const std::vector<int>& counts) const;

    Transport* transport_ = nullptr;
    std::shared_ptr<Seconds> seconds_ = std::make_shared<Seconds>();
};

}  // namespace spinodal
