#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Warnings, EachKindComesOnce) {
    Simulation simulation = simulate({"time.step=", "time.cg_iterations=2", "grid.length=[128,128]",
                                      "fields.c.initial=tanh(20 * sin(pi * x / 32) * sin(pi * y / 32) - 2)"});
    std::string told;
    std::vector<std::string> all;
    for (int look = 0; look < 300 && all.size() < 2; ++look) {
        simulation.advance(20);
        std::ranges::move(new_warnings(simulation, told), std::back_inserter(all));
    }
    EXPECT_THAT(all, testing::UnorderedElementsAre(HasSubstr("time.cg_iterations"), HasSubstr("too thin")));
    simulation.advance(40);
    EXPECT_THAT(new_warnings(simulation, told), ElementsAre());
}

TEST(Warnings, ThinInterfacesAreNoticedInAMask) {
    const auto warning = [](double kappa) {
        Simulation simulation = simulate({"time.step=", "grid.size=[24,18]", "grid.mask=x - 2",
                                          "fields.c.order=0", fmt::format("fields.c.kappa={}", kappa),
                                          "fields.c.initial=tanh((x - 13.3 + cos(pi * y / 9)) / 2)"});
        run_to(simulation, 100);
        return simulation.warning();
    };
    EXPECT_THAT(warning(0.25), HasSubstr("too thin"));
    EXPECT_EQ(warning(1), "");
}

}  // namespace
}  // namespace spinodal
