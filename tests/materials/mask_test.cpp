#include <fmt/format.h>
#include <gmock/gmock.h>

#include <QImage>
#include <QTemporaryDir>
#include <cmath>

#include "engine/model/reading/compilation.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/run/simulation/setup.hpp"
#include "engine/run/starts/initial.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

TEST(Mask, ARectangleConvergesToTheNoFluxResultAtSecondOrder) {
    const Overrides smooth{
        "fields.c.initial=0.1 + 0.5 * cos(pi * x / 6) * cos(pi * y / 8) + 0.2 * cos(pi * y / 4)",
        "grid.boundary=no-flux", "time.step=", "time.tolerance=1e-7"};
    Simulation exact = simulate(smooth + Overrides{"grid.size=[36,24]", "grid.length=[12,8]"});
    run_to(exact, 3);
    const std::vector<double> reference = exact.fields().read();
    std::vector<double> errors;
    // Dividing cells by three keeps the coarse centres.
    for (const std::size_t fine : {1, 3}) {
        Simulation masked = simulate(
            smooth + Overrides{fmt::format("grid.size=[{},{}]", 16 * fine, 10 * fine), "grid.length=[16,10]",
                               "grid.origin=[-2,0]", "grid.mask=min(x, 12 - x, 8 - y)"});
        run_to(masked, 3);
        const std::vector<double> found = masked.fields().read();
        double error = 0;
        for (std::size_t i = 0; i < 96; ++i) {
            const std::size_t x = i % 12, y = i / 12;
            error = std::max(error,
                             std::abs(found[(y * fine + fine / 2) * 16 * fine + (x + 2) * fine + fine / 2] -
                                      reference[(3 * y + 1) * 36 + 3 * x + 1]));
        }
        errors.push_back(error);
        EXPECT_TRUE(std::isnan(found[0]));
    }
    const double order = std::log(errors[0] / errors[1]) / std::log(3);
    fmt::print("Errors {:.2e} and {:.2e}: order {:.2f}\n", errors[0], errors[1], order);
    EXPECT_NEAR(order, 2, 0.1);
}

/// Two discs, and two fields whose mobilities vary. Nothing is defined outside.
const Overrides discs{"grid.size=[24,18]",
                      "definitions.room=5.5 - sqrt((abs(x - 12) - 6)^2 + (y - 9)^2)",
                      "grid.mask=room",
                      "fields.c.initial=0.3 * step(x - 12) + 0.2 * noise() + 1e-3 * sqrt(room)",
                      "fields.d.initial=0.5",
                      "fields.d.order=0",
                      "model.free_energy=(c^2 - 1)^2 / 4 + (d - c)^2 / 8",
                      "fields.c.mobility=1.2 - c^2 * d",
                      "fields.d.mobility=1 + c * d",
                      "time.step="};

double left_mass(Simulation& simulation) {
    const std::vector<double> values = simulation.fields().read(0, 24 * 18);
    double sum = 0;
    for (std::size_t i = 0; i < values.size(); ++i)
        sum += i % 24 < 12 && !std::isnan(values[i]) ? values[i] * simulation.space().weights()[i] : 0;
    return sum;
}

TEST(Mask, EachPieceKeepsItsMassAndTheEnergyFallsInEveryScheme) {
    std::vector<double> energies;
    for (const char* scheme : {"bdf3", "dirk2", "backward-euler", "semi-implicit"}) {
        Simulation simulation = simulate(discs + Overrides{fmt::format("time.scheme={}", scheme)});
        const double mass = left_mass(simulation);
        run_to(simulation, 10);
        energies.push_back(simulation.sample().energy);
        expect_gradient_flow(simulation, 40);
        run_to(simulation, simulation.is_adaptive() ? 1e4 : 30);
        EXPECT_NEAR(left_mass(simulation), mass, 1e-12) << scheme;
    }
    EXPECT_THAT(energies, testing::Each(testing::DoubleNear(energies[0], 0.005 * energies[0])));
}

TEST(Mask, WhatCannotWorkIsNamed) {
    EXPECT_THAT(complaint([] { simulate({"grid.size=[24,18]", "grid.mask=-1"}); }), HasSubstr("no point"));
    EXPECT_THAT(complaint([] { simulate(discs + Overrides{"output.probes=[[12, 0]]"}); }),
                HasSubstr("outside grid.mask"));
}

TEST(Mask, AParameterOfItsFormulaCallsForARebuild) {
    const Scenario before = double_well({"grid.mask=x - quench"});
    EXPECT_TRUE(needs_rebuild(before, double_well({"grid.mask=x - quench", "parameters.quench=2"})));
    EXPECT_FALSE(needs_rebuild(before, double_well({"grid.mask=x - quench", "parameters.mean=0.1"})));
}

TEST(Mask, AnImageReadsTheSameHoweverItWasSaved) {
    QImage drawn(4, 2, QImage::Format_RGB32);
    drawn.fill(Qt::black);
    for (const QPoint& white : {QPoint(0, 0), QPoint(1, 0), QPoint(3, 1)})
        drawn.setPixelColor(white, Qt::white);
    drawn = drawn.scaled(64, 32);
    QImage labels(drawn.size(), QImage::Format_Grayscale16);
    QImage cut_out(drawn.size(), QImage::Format_ARGB32);
    for (int i = 0; i < 64 * 32; ++i) {
        const int inside = qRed(drawn.pixel(i % 64, i / 64)) / 255;
        reinterpret_cast<quint16*>(labels.bits())[i] = inside;
        cut_out.setPixel(i % 64, i / 64, qRgba(0, 0, 0, 255 * inside));
    }
    const QTemporaryDir folder;
    const std::map<QString, QImage> files{{"plain.png", drawn},
                                          {"poré s.PNG", drawn.convertToFormat(QImage::Format_Mono)},
                                          {"palette.png", drawn.convertToFormat(QImage::Format_Indexed8)},
                                          {"labels.png", labels},
                                          {"labels.tif", labels},
                                          {"cut-out.png", cut_out},
                                          {"photo.jpg", drawn},
                                          {"old.bmp", drawn}};
    for (const auto& [name, image] : files) {
        ASSERT_TRUE(image.save(folder.filePath(name)));
        const Scenario scenario =
            read_scenario(double_well_text, "test",
                          {"grid.size=[4,2]", "grid.mask={ file = '" + name.toStdString() + "' }"},
                          folder.path().toStdString());
        EXPECT_THAT(cells_in_mask(scenario, equations_of(scenario)),
                    testing::ElementsAre(true, true, false, false, false, false, false, true))
            << name.toStdString();
        EXPECT_THAT(write_scenario(scenario, folder.path().toStdString()),
                    HasSubstr("file = \"" + name.toStdString()));
    }
}

}  // namespace
}  // namespace spinodal
