#include <QComboBox>
#include <cmath>

#include "tests/gui/window_fixture.hpp"

namespace spinodal {
namespace {

class Equations : public WindowFixture {};

TEST_F(Equations, ARateIsTypedMeasuredAndShown) {
    open({"fields.c.initial=cos(pi * x / 8)", "time.end=1"});
    type("fields.c.rate", "-quench * c");
    type("model.free_energy", "");
    reply("add_measure", "power");
    type("output.fields", "[\"dx(c)\"]");
    await();
    EXPECT_EQ(find<QComboBox>("view.show").findText("potential"), -1);
    choose("view.show", "dx(c)");
    run_to_end();

    const double amplitude = std::pow(0.99, 100);
    EXPECT_NEAR(sample().measure("power"), amplitude * amplitude / 2, 1e-12);
    await([&] {
        return session->frame().caption.subject.output == "dx(c)" &&
               session->frame().caption.sample.time == 1;
    });
    EXPECT_NEAR(session->frame().caption.range.high, amplitude * std::numbers::pi / 8, 1e-9);
    EXPECT_EQ(plotted("energy").curves.at(0).name, "power");
    EXPECT_EQ(session->status().run->warning, "");

    type("output.fields", "");
    await();
    EXPECT_EQ(session->scenario().show, "field");
}

TEST_F(Equations, AModelWithoutAnEnergyOpensOnItsMeasures) {
    open({"fields.c.initial=cos(pi * x / 8)", "model.free_energy=", "fields.c.rate=-quench * c",
          "time.end=1"});
    run_to_end();
    EXPECT_EQ(plotted("energy").curves.at(0).name, "c");
}

}  // namespace
}  // namespace spinodal
