#pragma once

#include <cstddef>
#include <span>

namespace spinodal {

/// All that Spinodal asks of MPI. mpi/transport.cpp supplies it as a library of its own, which is loaded on
/// demand, so that nothing else needs MPI. Every rank makes the same calls in the same order, from one thread
/// at a time.
class Transport {
public:
    virtual ~Transport() = default;

    int rank = 0;
    int size = 1;
    int rank_on_node = 0;

    /// `all` gets the numbers of each rank in turn. `counts` says how many each has.
    virtual void gather(std::span<const double> own, std::span<const int> counts, std::span<double> all) = 0;
    /// Sends to the rank so many places further round a ring, and receives as much from the opposite side.
    virtual void shift(std::span<const std::byte> sent, std::span<std::byte> received, int places) = 0;
    /// Each array has so many numbers for each rank. Block j of rank i becomes block i of rank j, bit for
    /// bit.
    virtual void transpose(double* from, double* to, std::size_t each) = 0;

    virtual void finish() = 0;
    /// For one rank alone. It ends all of them.
    virtual void abort(int status) = 0;
};

/// The library's one function, which starts MPI.
extern "C" Transport* spinodal_transport();

}  // namespace spinodal
