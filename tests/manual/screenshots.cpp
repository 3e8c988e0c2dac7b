// Takes the manual's screenshots, into the present folder, by working the real window. `./dev screenshots`
// runs it.

#include <QAbstractButton>
#include <QDir>
#include <QDockWidget>
#include <QMenu>
#include <QSpinBox>

#include "engine/model/reading/reader.hpp"
#include "tests/gui/window_fixture.hpp"
#include "ui/dialogs/composer.hpp"

namespace spinodal {
namespace {

class Screenshot : public WindowFixture {
protected:
    Screenshot() { open(); }

    /// Runs the preset to the end that those settings give it.
    void run(const std::string& preset, const Overrides& settings) {
        session->open(load_scenario(preset, settings), {});
        run_to_end();
    }
    void run_on(const QString& end) {
        type("time.end", end);
        run_to_end();
    }
    void take(const QString& name, QWidget* dialog = nullptr) {
        if (dialog == nullptr) {
            find<QWidget>("banner").hide();
            window->centralWidget()->setFocus();
        }
        QTest::qWait(1500);  // The charts follow a little later.
        EXPECT_TRUE((dialog != nullptr ? dialog : window.get())->grab().save(name + ".png"));
    }
};

TEST_F(Screenshot, Window) {
    run("spinodal", {"time.end=200", "view.speed=200"});
    type("parameters.quench", "1.25");
    run_on("300");
    find<QDockWidget>("spectrum").raise();
    take("window");
}

TEST_F(Screenshot, Comparison) {
    run("spinodal", {"time.end=0.1", "view.speed=200"});
    for (const char* mean : {"0.2", "0.4", "-0.4"}) {
        trigger("duplicate");
        await();
        type("parameters.mean", mean);
        await();
    }
    run_on("200");
    find<QDockWidget>("structure").raise();
    take("compare");
}

TEST_F(Screenshot, Composer) {
    run("spinodal", {"time.end=640", "view.speed=400"});
    on_dialog([&](QDialog& dialog) {
        emit find<QWidget>("figure_add").findChild<QMenu*>()->aboutToShow();
        trigger("figure_add_structure");
        trigger("figure_add_strip");
        await([&] { return dynamic_cast<Composer&>(dialog).is_up_to_date(); });
        take("composer", &dialog);
        return dialog.close();
    });
    trigger("export_figure");
}

TEST_F(Screenshot, Presentation) {
    run("dendrite", {"time.end=450", "view.speed=100"});
    trigger("present");
    take("presentation");
}

TEST_F(Screenshot, Volume) {
    run("spinodal-3d", {"time.end=300", "view.speed=300"});
    take("volume");
}

TEST_F(Screenshot, Coarsening) {
    find<QDockWidget>("analysis").raise();
    run("coarsening", {"view.speed="});
    take("coarsening-window");
}

TEST_F(Screenshot, Micrograph) {
    run("spinodal", {"time.end=0.1"});
    type("time.end", "20");
    on_dialog([&](QDialog& dialog) {
        if (dialog.objectName() != "import_dialog") return false;
        find<QSpinBox>("crop_height").setValue(512);
        type("import_blur", "1.5", false);
        choose("import_mapping", "Threshold");
        find<QSpinBox>("import_points").setValue(384);
        take("import", &dialog);
        dialog.accept();
        return true;
    });
    answer("import", QDir().absoluteFilePath("micrograph.tif"));
    run_to_end();
    find<QDockWidget>("analysis").raise();
    choose("analysis_topic", "Droplets");
    find<QAbstractButton>("tool_brush").click();
    pixels("field_view");
    drag(find<QWidget>("field_view"), cell(60, 60), cell(200, 110));
    run_on("60");
    take("micrograph");
}

}  // namespace
}  // namespace spinodal
