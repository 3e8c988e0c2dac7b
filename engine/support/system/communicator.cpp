#include "engine/support/system/communicator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "engine/support/error.hpp"
#include "engine/support/system/environment.hpp"
#include "engine/support/system/os.hpp"
#include "engine/support/system/stopwatch.hpp"

namespace spinodal {

Communicator Communicator::join() {
    // Open MPI would bury the cause of an abort under a page about itself.
    default_environment_variable("OMPI_MCA_orte_execute_quiet", "1");
    void* start = nullptr;
    try {
        start = os::library_function("spinodal_mpi", "spinodal_transport");
    } catch (const std::runtime_error& error) {
        throw InputError(
            fmt::format("--distributed needs Spinodal's MPI library ({}). `./dev mpi` builds it, and the "
                        "manual's page on "
                        "clusters says how to build it for another MPI.",
                        error.what()));
    }
    Communicator communicator;
    communicator.transport_ = reinterpret_cast<decltype(&spinodal_transport)>(start)();
    return communicator;
}

std::vector<double> Communicator::gather(const std::vector<double>& own,
                                         const std::vector<int>& counts) const {
    std::vector<double> all(std::accumulate(counts.begin(), counts.end(), std::size_t{0}));
    const Stopwatch watch;
    transport_->gather(own, counts, all);
    seconds_->mpi += watch.seconds();
    return all;
}

std::vector<double> Communicator::gathered(std::vector<double> own) const {
    if (size() == 1) return own;
    return gather(own, std::vector(size(), static_cast<int>(own.size())));
}

std::vector<double> Communicator::joined(std::vector<double> own) const {
    if (size() == 1) return own;
    const std::vector<double> counts = gathered({static_cast<double>(own.size())});
    return gather(own, {counts.begin(), counts.end()});
}

std::vector<double> Communicator::summed(std::vector<double> own) const {
    const std::size_t count = own.size();
    std::vector<double> all = gathered(std::move(own));
    for (std::size_t i = count; i < all.size(); ++i) all[i % count] += all[i];
    all.resize(count);
    return all;
}

double Communicator::least(double own) const {
    return std::ranges::min(gathered({own}));
}

std::string Communicator::told(const std::string& text) const {
    const std::vector<double> letters = joined({text.begin(), leads() ? text.end() : text.begin()});
    return {letters.begin(), letters.end()};
}

std::vector<double> Communicator::from_next(std::vector<double> own) const {
    if (size() == 1) return own;
    std::vector<double> next(own.size());
    shift(std::as_bytes(std::span(own)), std::as_writable_bytes(std::span(next)), -1);
    return next;
}

void Communicator::shift(std::span<const std::byte> sent, std::span<std::byte> received, int places) const {
    const Stopwatch watch;
    transport_->shift(sent, received, places);
    seconds_->mpi += watch.seconds();
}

void Communicator::transpose(double* from, double* to, std::size_t each) const {
    const Stopwatch watch;
    transport_->transpose(from, to, each);
    seconds_->mpi += watch.seconds();
}

}  // namespace spinodal
