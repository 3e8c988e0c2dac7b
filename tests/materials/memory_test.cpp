#include <dlfcn.h>
#include <gtest/gtest.h>

#include <map>
#include <mutex>

#include "engine/run/simulation/capacity.hpp"
#include "tests/support/simulations.hpp"

namespace {

/// The buffers that the program refers to. A driver frees them a moment later, at no fixed time.
struct Ledger {
    struct Entry {
        std::size_t bytes;
        int references;
    };
    std::mutex mutex;
    std::map<cl_mem, Entry> entries;
    std::size_t held = 0;
    std::size_t most = 0;
};

Ledger& ledger = *new Ledger;  // It outlives the buffers of static objects.

void count(cl_mem buffer, int references, std::size_t new_bytes = 0) {
    const std::scoped_lock lock(ledger.mutex);
    Ledger::Entry& entry = ledger.entries[buffer];
    entry.bytes += new_bytes;
    entry.references += references;
    ledger.most = std::max(ledger.most, ledger.held += new_bytes);
    if (entry.references > 0) return;
    ledger.held -= entry.bytes;
    ledger.entries.erase(buffer);
}

template <typename Function>
Function* drivers(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// These stand in for the driver's, to count every buffer, VkFFT's too.
extern "C" cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host_ptr,
                                 cl_int* errcode_ret) {
    static auto* const create = drivers<decltype(clCreateBuffer)>("clCreateBuffer");
    cl_mem buffer = create(context, flags, size, host_ptr, errcode_ret);
    if (buffer != nullptr && (flags & CL_MEM_ALLOC_HOST_PTR) == 0) count(buffer, 1, size);
    return buffer;
}

extern "C" cl_int clRetainMemObject(cl_mem memobj) {
    static auto* const retain = drivers<decltype(clRetainMemObject)>("clRetainMemObject");
    count(memobj, 1);
    return retain(memobj);
}

extern "C" cl_int clReleaseMemObject(cl_mem memobj) {
    static auto* const release = drivers<decltype(clReleaseMemObject)>("clReleaseMemObject");
    count(memobj, -1);
    return release(memobj);
}

namespace spinodal {
namespace {

/// The most that it holds at once, from its start through some steps to its outputs.
double peak_bytes(const Overrides& settings) {
    const std::size_t before = ledger.most = ledger.held;
    Simulation simulation = simulate(settings);
    simulation.advance(3);
    simulation.read_outputs();
    return static_cast<double>(ledger.most - before);
}

const Overrides grid{"grid.size=[200,200]"};

TEST(Memory, TheSemiImplicitSchemeHoldsFourFields) {
    EXPECT_NEAR(peak_bytes(grid) / (200 * 200 * sizeof(double)), 4, 0.25);
}

TEST(Memory, TheEstimateIsWithinATenth) {
    const std::string adaptive = "time.step=";
    const std::string mobility = "fields.c.mobility=1 - c^2 / 2";
    const std::string mask = "grid.mask=step(x - 20)";
    for (const Overrides& settings : std::vector<Overrides>{
             {},
             {adaptive},
             {"grid.boundary=no-flux"},
             {"grid.boundary=no-flux", "fft.backend=vkfft"},
             {mobility},
             // "auto" needs the memory of the implicit scheme, which it may come to.
             {mobility, adaptive, "time.scheme=bdf3"},
             {mobility, adaptive, "time.scheme=chebyshev"},
             {mask},
             {mask, adaptive, "time.scheme=bdf3"},
             {mask, adaptive, "time.scheme=chebyshev"},
             {"fields.c.source=dx(c) * dy(c)", "measures.m=mu(c)^2", adaptive, "time.scheme=dirk4",
              "grid.derivatives=6"},
             {"fft.backend=vkfft", "grid.boundary=no-flux", "fields.c.walls.y_low.value=1",
              "flow.viscosity=2 + c"},
             {"fft.backend=vkfft", "fields.phi.solve=div((2 + c) * grad(phi)) = c - mean(c)",
              "fields.c.misfit=['0.01 * c', 0, 0]", "elasticity.c11=250 + c", "elasticity.c12=150",
              "elasticity.c44=100"}}) {
        EXPECT_NEAR(memory_needed(test_context()->device(), double_well(grid + settings)) /
                        peak_bytes(grid + settings),
                    1, 0.1)
            << testing::PrintToString(settings);
    }
}

}  // namespace

}  // namespace spinodal
