#include <QAbstractButton>
#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSlider>
#include <QTextBlock>
#include <cmath>

#include "engine/run/study/explanation.hpp"
#include "engine/support/system/file.hpp"
#include "tests/gui/window_fixture.hpp"
#include "tests/support/files.hpp"
#include "ui/widgets/typeset.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

class Equations : public WindowFixture {
protected:
    /// What a line of the model shows, as a screen reader has it.
    std::string line(const QString& key) const {
        return find<QWidget>(key + ".math").accessibleName().toStdString();
    }
    bool shows(const QString& key) const { return window->findChild<QWidget*>(key + ".math") != nullptr; }

    QTextEdit& click_line(const QString& key) {
        QTest::mouseClick(&find<QWidget>(key + ".math"), Qt::LeftButton);
        return find<QTextEdit>(key);
    }
};

TEST_F(Equations, ARateIsTypedMeasuredAndShown) {
    open({"fields.c.initial=cos(pi * x / 8)", "time.end=1"});
    type("fields.c.rate", "-quench * c");
    type("model.free_energy", "");
    add_named("measure", "power");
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

TEST(Typeset, ReadsAsATextbookAndMeansTheSame) {
    for (const auto& [formula, read] : std::vector<std::pair<std::string, std::string>>{
             {"lap(c^3 - c - kappa * lap(c))", "∇^2(c^3 − c − κ∇^2c)"},
             {"-lap(lap(u)) - dot(grad(u), grad(u)) / 2", "−∇^4u − |∇u|^2/2"},
             {"a / b / (c + d) * 2", "a/(b(c + d))·2"},
             {"a * -b - -c", "a(−b) − (−c)"},
             {"(-a)^2 + lap(c)^2 + lap(c) * c", "(−a)^2 + (∇^2c)^2 + ∇^2c·c"},
             {"2e-5 * eta1 * Gamma_c * exp(-x / 2)", "2×10^(−5)η_1Γ_ce^(−x/2)"},
             {"div(M * grad(mu(phi))) + sqrt(mean(abs(dx(w.y))))", "∇·(M∇μ_φ) + √⟨|∂_xw_y|⟩"},
             {"feed * (1 - u) + C11 - rate(u) / 2", "feed·(1 − u) + C_11 − 1/2∂u/∂t"}}) {
        EXPECT_EQ(joined(typeset(formula)).text.toStdString(), read);
    }
    EXPECT_GT(joined(typeset("a / b")).descent, 0.5);
    const MathRow sum =
        typeset("alpha * (a + b + c + d + e + f + g + h + i + j + k) + (l + m + n + o + p) / 2");
    const MathBox page = broken_into_lines(sum, 10);
    EXPECT_LE(page.width, 10.001);
    EXPECT_GT(page.descent, 2);
    // A long root is broken, and not made small.
    const MathRow root = typeset("sqrt(a + b + c + d + e + f + g + h + i + j + k + l + m + n)");
    EXPECT_THAT(broken_into_lines(root, 14).descent, testing::AllOf(testing::Gt(1), testing::Lt(2)));
}

TEST_F(Equations, OnlyTheTermsInUseAreShownAndOthersAreAddedWithSliders) {
    open({"time.step=0.1", "time.end=40"});
    EXPECT_EQ(line("fields.c.rate"), "∂c/∂t = M∇^2μ_c");
    EXPECT_EQ(line("model.free_energy"), "f = ((c^2 − quench)^2)/4");
    for (const char* unused :
         {"fields.c.source", "fields.c.kT", "fields.c.order", "flow.viscosity", "elasticity.c11"})
        EXPECT_FALSE(shows(unused)) << unused;

    type("parameters.mean", "0.3");
    const Scenario plain = session->scenario();
    pick("add_term", "add_reaction");
    EXPECT_EQ(line("fields.c.rate"), "∂c/∂t = M∇^2μ_c + R");
    EXPECT_EQ(line("fields.c.source"), "R = −reaction·c");
    EXPECT_EQ(find<QLineEdit>("parameters.reaction").text(), "0.02");
    const double mean = sample().fields[0].mean;
    run_to_end();
    EXPECT_NEAR(sample().fields[0].mean, mean * std::exp(-0.02 * 40), 1e-3);

    find<QAbstractButton>("fields.c.source.remove").click();
    EXPECT_EQ(session->scenario(), plain);
    EXPECT_FALSE(shows("fields.c.source"));
    trigger("undo");
    EXPECT_TRUE(shows("fields.c.source"));
}

TEST_F(Equations, ALineIsEditedInPlaceWithColoursCompletionAndAMarkedError) {
    open();
    QTextEdit& box = click_line("fields.c.rate");
    ASSERT_TRUE(box.isVisible() && box.hasFocus());
    EXPECT_EQ(box.toPlainText(), "lap(mu(c))");
    const auto colours = box.document()->begin().layout()->formats();
    ASSERT_EQ(colours.size(), 3);
    EXPECT_NE(colours[1].format.foreground(), colours[2].format.foreground());

    QTest::keyClick(&box, Qt::Key_End);
    QTest::keyClicks(&box, " - qu");
    ASSERT_NE(QApplication::activePopupWidget(), nullptr);
    QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Tab);
    EXPECT_EQ(line("fields.c.rate"), "∂c/∂t = ∇^2μ_c − quench");
    QTest::keyClicks(&box, " * * c");
    await([&] { return !error_of("fields.c.rate").empty(); });
    EXPECT_THAT(error_of("fields.c.rate"), HasSubstr("Column 23"));
    const auto& error = find<QWidget>("fields.c.rate.error");
    await([&] { return error.height() >= error.heightForWidth(error.width()); });
    EXPECT_EQ(box.extraSelections().at(0).cursor.selectionStart(), 22);
    EXPECT_EQ(box.extraSelections().at(0).cursor.selectedText(), "*");

    QTest::keyClick(&box, Qt::Key_Escape);
    EXPECT_TRUE(box.isHidden());
    EXPECT_EQ(line("fields.c.rate"), "∂c/∂t = M∇^2μ_c");
    QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
    EXPECT_TRUE(box.hasFocus());
    QTest::keyClick(&box, Qt::Key_Return);
    EXPECT_EQ(session->scenario(), double_well());
}

TEST_F(Equations, UnknownNamesBecomeSliders) {
    open();
    click_line("model.free_energy");
    type("model.free_energy", "k * (c^2 - alpha)^2 / 4");
    auto& offer = find<QAbstractButton>("model.free_energy.offer");
    EXPECT_EQ(offer.text(), "Make sliders of k, alpha");
    QTest::mouseClick(&offer, Qt::LeftButton);
    await();
    EXPECT_EQ(error_of("model.free_energy"), "");
    EXPECT_EQ(line("model.free_energy"), "f = (k(c^2 − α)^2)/4");
    QTest::keyClick(&find<QSlider>("parameters.alpha.slider"), Qt::Key_End);
    await();
    EXPECT_EQ(session->status().run->scenario.parameters.back().value, 2);
    type("parameters.quench", "");
    EXPECT_EQ(window->findChild<QSlider*>("parameters.quench.slider"), nullptr);
}

TEST_F(Equations, TheTextStaysInStepAndKeepsItsComments) {
    open();
    QString mine = QString("# My notes\n") + double_well_text;
    mine.replace("step = 0.01", "step = 0.01  # short");
    write_text(path("mine.toml").toStdString(), mine.toStdString());
    answer("open", path("mine.toml"));
    show_tab("Text");
    auto& text = find<QPlainTextEdit>("scenario_text");
    EXPECT_EQ(text.toPlainText(), mine);
    type("time.step", "0.02");
    mine.replace("0.01  #", "0.02  #");
    await([&] { return text.toPlainText() == mine; });

    text.moveCursor(QTextCursor::End);
    QTest::keyClicks(&text, "emd = 7 # soon");
    QTest::keyClick(&text, Qt::Key_Return, Qt::ControlModifier);
    EXPECT_THAT(error_of("scenario_text"), AllOf(HasSubstr("Line 17"), HasSubstr("time.end")));
    EXPECT_EQ(text.extraSelections().at(0).cursor.selectedText(), "emd = 7 # soon");
    text.find("emd", QTextDocument::FindBackward);
    QTest::keyClicks(&text, "end");
    QTest::keyClick(&text, Qt::Key_Return, Qt::ControlModifier);
    EXPECT_EQ(find<QLineEdit>("time.end").text(), "7");
    trigger("save");
    EXPECT_EQ(read_file(path("mine.toml")), mine + "end = 7 # soon");
    EXPECT_FALSE(window->isWindowModified());

    show_tab("Explain");
    EXPECT_EQ(find<QTextEdit>("explanation").toPlainText().trimmed(),
              QString::fromStdString(explanation(session->scenario())).trimmed());
}

}  // namespace
}  // namespace spinodal
