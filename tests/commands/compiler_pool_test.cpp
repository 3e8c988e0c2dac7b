#include "engine/device/compute/compiler_pool.hpp"

#include <future>
#include <latch>
#include <random>

#include "engine/device/compute/kernel.hpp"
#include "tests/commands/command_fixture.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

/// Keeps this process's own compiler busy until it is released.
class Occupation {
public:
    explicit Occupation(CompilerPool& pool) {
        for (std::future<void>& build : builds_) {
            build = std::async(std::launch::async, [&] {
                pool.share("a long source", [&] {
                    begun_.count_down();
                    released_.wait();
                });
            });
        }
        begun_.wait();
    }
    Occupation(const Occupation&) = delete;
    Occupation& operator=(const Occupation&) = delete;
    ~Occupation() { released_.count_down(); }

private:
    std::latch begun_{2};
    std::latch released_{1};
    std::array<std::future<void>, 2> builds_;
};

class CompilerPools : public Commands {
protected:
    Context& context = *test_context();
    int answer = static_cast<int>(std::random_device()() % 10'000'000);  ///< So that no cache has the source.
    std::string source = "kernel void answer(global float* x) { *x = " + std::to_string(answer) + "; }";
};

TEST_F(CompilerPools, AHelperCompilesWhileThisProcessIsBusy) {
    CompilerPool pool(context.cache(), context.device().number, program().toStdString(), 1);
    const Occupation busy(pool);
    pool.share(source, [] { ADD_FAILURE() << "It was compiled here."; });
    EXPECT_TRUE(context.cache().read(source));
    const Queue queue = context.make_queue();
    const Buffer result(queue, Precision::fp32, 1);
    Kernel(queue, Precision::fp32, context.build(source), "answer").bind(result).run_groups(1, 1);
    EXPECT_EQ(result.read().at(0), answer);
}

TEST_F(CompilerPools, WhatAHelperFailsAtIsCompiledHere) {
    for (const char* helper : {"/bin/false", "/no/such/program"}) {
        CompilerPool pool(context.cache(), context.device().number, helper, 1);
        int compiled = 0;
        std::future<void> build;
        {
            const Occupation busy(pool);
            build = std::async(std::launch::async, [&] { pool.share(source, [&] { ++compiled; }); });
            EXPECT_EQ(build.wait_for(std::chrono::milliseconds(200)), std::future_status::timeout);
        }
        build.get();
        EXPECT_EQ(compiled, 1) << helper;
    }
}

}  // namespace
}  // namespace spinodal
