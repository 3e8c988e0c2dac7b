#include "engine/support/system/transport.hpp"

#include <fftw3-mpi.h>

#include <cstdlib>
#include <map>
#include <numeric>
#include <vector>

namespace spinodal {
namespace {

/// An error in MPI ends all ranks, with MPI's own message.
class MpiTransport : public Transport {
public:
    MpiTransport() {
        int provided = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
        fftw_mpi_init();
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Comm_size(MPI_COMM_WORLD, &size);
        MPI_Comm node{};
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
        MPI_Comm_rank(node, &rank_on_node);
        MPI_Comm_free(&node);
    }

    void gather(std::span<const double> own, std::span<const int> counts, std::span<double> all) override {
        std::vector<int> starts(counts.size());
        std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
        MPI_Allgatherv(own.data(), counts[rank], MPI_DOUBLE, all.data(), counts.data(), starts.data(),
                       MPI_DOUBLE, MPI_COMM_WORLD);
    }

    void shift(std::span<const std::byte> sent, std::span<std::byte> received, int places) override {
        const auto count = static_cast<int>(sent.size() / sizeof(float));
        MPI_Sendrecv(sent.data(), count, MPI_FLOAT, (rank + size + places) % size, 0, received.data(), count,
                     MPI_FLOAT, (rank + size - places) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }

    /// As a square matrix of blocks with a row to each rank, so that FFTW has nothing to rearrange on the
    /// host.
    void transpose(double* from, double* to, std::size_t each) override {
        fftw_plan& plan = plans_[each];
        if (plan == nullptr) {
            plan = fftw_mpi_plan_many_transpose(size, size, static_cast<std::ptrdiff_t>(each), 1, 1, from, to,
                                                MPI_COMM_WORLD,
                                                FFTW_ESTIMATE | FFTW_UNALIGNED | FFTW_DESTROY_INPUT);
        }
        fftw_mpi_execute_r2r(plan, from, to);
    }

    void finish() override {
        for (const auto& [each, plan] : plans_) fftw_destroy_plan(plan);
        MPI_Finalize();
    }

    void abort(int status) override { MPI_Abort(MPI_COMM_WORLD, status); }

private:
    std::map<std::size_t, fftw_plan> plans_;
};

}  // namespace

Transport* spinodal_transport() {
    static MpiTransport transport;
    return &transport;
}

}  // namespace spinodal
