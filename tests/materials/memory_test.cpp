#include <dlfcn.h>
#include <gtest/gtest.h>

#include <atomic>

#include "engine/runtime/setup.hpp"
#include "tests/support/simulations.hpp"

namespace {

struct Account {
    std::atomic<std::size_t> held = 0;
    std::size_t most = 0;
};

/// One for each measurement, since a driver may free the buffers of the last one late.
std::shared_ptr<Account> account = std::make_shared<Account>();

struct Loan {
    std::shared_ptr<Account> from;
    std::size_t bytes;
    ~Loan() { from->held -= bytes; }
};

}  // namespace

/// Stands in for the driver's, to count every buffer, VkFFT's too.
extern "C" cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host_ptr,
                                 cl_int* errcode_ret) {
    static const auto create =
        reinterpret_cast<decltype(&clCreateBuffer)>(dlsym(RTLD_NEXT, "clCreateBuffer"));
    cl_mem buffer = create(context, flags, size, host_ptr, errcode_ret);
    account->most = std::max(account->most, account->held += size);
    clSetMemObjectDestructorCallback(
        buffer, [](cl_mem, void* loan) { delete static_cast<Loan*>(loan); }, new Loan{account, size});
    return buffer;
}

namespace spinodal {
namespace {

/// The most that it holds at once, from its start through some steps.
double peak_bytes(const Overrides& settings) {
    account = std::make_shared<Account>();
    simulate(settings).advance(3);
    return static_cast<double>(account->most);
}

const Overrides grid{"grid.size=[200,200]"};

TEST(Memory, TheSemiImplicitSchemeHoldsFourFields) {
    EXPECT_NEAR(peak_bytes(grid) / (200 * 200 * sizeof(double)), 4, 0.25);
}

TEST(Memory, TheEstimateIsWithinATenth) {
    const std::string adaptive = "time.step=";
    const std::string mobility = "fields.c.mobility=1 - c^2 / 2";
    const std::string mask = "grid.mask=step(x - 20)";
    for (const Overrides& settings : std::vector<Overrides>{{},
                                                            {adaptive},
                                                            {"grid.boundary=no-flux"},
                                                            {"grid.boundary=no-flux", "fft.backend=vkfft"},
                                                            {mobility},
                                                            {mobility, adaptive},
                                                            {mask},
                                                            {mask, adaptive}}) {
        EXPECT_NEAR(memory_needed(test_context()->device(), double_well(grid + settings)) /
                        peak_bytes(grid + settings),
                    1, 0.1)
            << testing::PrintToString(settings);
    }
}

}  // namespace

}  // namespace spinodal
