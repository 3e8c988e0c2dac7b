#include <QCheckBox>
#include <QLabel>
#include <QProcess>

#include "engine/io/results/checkpoint.hpp"
#include "engine/support/system/file.hpp"
#include "tests/gui/window_fixture.hpp"
#include "tests/support/files.hpp"

namespace spinodal {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Import : public WindowFixture {
protected:
    void answer_choice(const QString& option) {
        on_dialog([=, this](QDialog& dialog) {
            if (dialog.objectName() != "choice_dialog") return false;
            choose("choice", option);
            dialog.accept();
            return true;
        });
    }
};

TEST_F(Import, AsksForTheChannelAndTakesThePixelSizeInTheScenariosUnit) {
    ASSERT_EQ(QProcess::execute("python3", {"-c", R"py(import sys, numpy as np, tifffile
pages = np.zeros((2, 64, 64), 'u1')
pages[1, :16] = 1
tifffile.imwrite(sys.argv[1], pages, imagej=True, resolution=(1000, 500), metadata={'axes': 'CYX', 'unit': 'um'}))py",
                                            path("two.tif")}),
              0);
    open({"units.length=nm"});
    answer_choice("channel 2");
    on_dialog([&](QDialog& dialog) {
        if (dialog.objectName() != "import_dialog") return false;
        EXPECT_EQ(find<QCheckBox>("import_own_pixel").text(), "As the file says: 0.001 × 0.002 µm");
        choose("import_mapping", "Map black to white");
        EXPECT_THAT(find<QLabel>("import_outcome").text().toStdString(), HasSubstr("spans only"));
        choose("import_mapping", "Threshold");
        find<QCheckBox>("import_walls").click();
        dialog.accept();
        return true;
    });
    answer("import", path("two.tif"));
    session->set_running(false);
    await();
    EXPECT_THAT(session->scenario().length, ElementsAre(testing::DoubleEq(64), testing::DoubleEq(128)));
    EXPECT_EQ(session->scenario().fields[0].initial.reading.field, "channel 2");
    EXPECT_NEAR(sample().fields[0].mean, -0.5, 1e-12);
}

TEST_F(Import, AsksForTheSizeOfARawScanAndTakesOnePhaseByItsLabel) {
    // Of 64 rows, 16 have the label 7, in two bytes each.
    std::string bytes(2UL * 64 * 64, '\0');
    for (std::size_t i = 0; i < bytes.size() / 2; ++i)
        bytes[2 * i] = static_cast<char>(i / 64 < 16 ? 7 : i / 64 < 40 ? 9 : 3);
    write_text(path("scan.raw").toStdString(), bytes);
    open();
    answer_choice("uint16");
    on_dialog([&](QDialog& dialog) {
        if (dialog.objectName() == "raw_dialog") {
            for (const char* axis : {"raw_x", "raw_y"}) find<QWidget>(axis).setProperty("value", 64);
            dialog.accept();
        }
        if (dialog.objectName() != "import_dialog") return false;
        choose("import_mapping", "One phase, by its label");
        type("import_labels", "4", false);
        EXPECT_THAT(dialog.findChild<QLabel*>("dialog_error")->text().toStdString(), HasSubstr("3, 7, 9"));
        type("import_labels", "7", false);
        dialog.accept();
        return true;
    });
    answer("import", path("scan.raw"));
    session->set_running(false);
    await();
    EXPECT_NEAR(sample().fields[0].mean, -0.5, 1e-12);
}

TEST_F(Import, AsksForADecimalMarkThatATableDoesNotShow) {
    write_text(path("theirs.csv").toStdString(), "time;energy\n1,000;9,500\n2,000;7,250\n");
    open();
    answer_choice("comma");
    answer("overlay_file", path("theirs.csv"));
    await([&] { return plotted("energy").curves.size() == 2; });
    EXPECT_THAT(plotted("energy").curves[1].points, ElementsAre(QPointF(1, 9.5), QPointF(2, 7.25)));
}

TEST_F(Import, OffersTheCheckpointBeforeADamagedOne) {
    open({"time.end=0.5"});
    run_to_end();
    save("save_checkpoint", previous_checkpoint_name);
    QByteArray bytes = read_file(path(previous_checkpoint_name));
    bytes[5000] = static_cast<char>(bytes[5000] ^ 1);
    write_text(path(checkpoint_name).toStdString(), bytes.toStdString());
    open();
    answer_question(QMessageBox::Open);
    answer("open", path(checkpoint_name));
    await([&] { return sample().time >= 0.5; });
    EXPECT_EQ(session->path(), path(previous_checkpoint_name));
}

}  // namespace
}  // namespace spinodal
