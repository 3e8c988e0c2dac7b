#include <QAbstractButton>
#include <QDir>
#include <QProcess>
#include <QSlider>
#include <QSpinBox>

#include "engine/support/system/file.hpp"
#include "tests/gui/window_fixture.hpp"
#include "tests/support/files.hpp"
#include "ui/dialogs/job_dialog.hpp"

namespace spinodal {
namespace {

class Record : public WindowFixture {
protected:
    /// A sitting with a slider's move, a stroke and a new formula, each wherever the run happens to be.
    void play(const Overrides& settings) {
        open(settings);
        run_past(2);
        QTest::keyClick(&find<QSlider>("parameters.quench.slider"), Qt::Key_PageUp);
        run_past(sample().time + 2);
        find<QAbstractButton>("tool_brush").click();
        pixels("field_view");
        drag(find<QWidget>("field_view"), cell(10, 10), cell(40, 30));
        run_past(sample().time + 2);
        type("fields.c.mobility", "1.5");
        run_past(sample().time + 4);
    }

    void replay_to(double time) {
        find<QAbstractButton>("timeline_play").click();
        await([&] { return sample().time == time && !session->status().running; });
    }

    void command(const QStringList& arguments) const {
        QProcess process;
        process.setWorkingDirectory(path("."));
        process.start(program(), arguments);
        ASSERT_TRUE(process.waitForFinished(120'000));
        ASSERT_EQ(process.exitCode(), 0) << process.readAllStandardError().toStdString();
    }

    void await_movie() {
        await([&] { return !dynamic_cast<JobDialog&>(find<QDialog>("movie_dialog")).is_working(); });
    }
};

TEST_F(Record, AReplayInTheWindowIsTheSameRun) {
    for (const Overrides& settings :
         {Overrides{"time.step=", "time.end=1e6", "view.speed=20"},
          {"time.step=0.05", "time.end=1e6", "view.speed=20", "fields.c.kT=1e-3"}}) {
        play(settings);
        const Sample last = sample();
        const std::vector<double> watched = field();
        // A step may fall between two dabs of the stroke, which is then several events.
        EXPECT_GE(find<QSlider>("timeline").accessibleDescription().remove(" events").toInt(), 3);

        QTest::keyClick(&find<QSlider>("timeline"), Qt::Key_Home);
        await([&] { return sample().time < 2; });
        EXPECT_EQ(find<QWidget>("parameters.quench").property("text"), "1");
        replay_to(last.time);
        EXPECT_EQ(sample().step, last.step);
        EXPECT_EQ(field(), watched);
        EXPECT_EQ(session->scenario().fields[0].mobility.formula, "1.5");

        const QString checkpoint = save("save_checkpoint", QString("sitting %1.h5").arg(settings.size()));
        open();
        answer("open", checkpoint);
        session->set_running(false);
        await();
        const double reached = sample().time;
        const std::vector<double> opened = field();
        find<QAbstractButton>("timeline_play").click();
        await([&] { return sample().time < 2; });
        await([&] { return sample().time == reached && !session->status().running; });
        EXPECT_EQ(field(), opened);
    }
}

TEST_F(Record, TheCommandsAndTheMovieReplayASitting) {
    play({"time.step=", "time.end=1e6", "view.speed=20"});
    save("save_checkpoint", "sitting.h5");
    command({"run", "sitting.h5", "--replay", "--out", "again"});
    EXPECT_EQ(read_file(path("again/c.npy")), read_file(save("export_field_array", "watched.npy")));
    EXPECT_EQ(CsvTable(path("again/energy.csv")).numbers("free_energy").back(), sample().energy);

    const QStringList plain{"--width", "256", "--bare", "--no-scale-bar", "--range", "-1,1"};
    command(QStringList{"movie", "sitting.h5", "--replay", "--frames", "5", "--out", "film"} + plain);
    command(QStringList{"export", "sitting.h5", "--out", "last.png"} + plain);
    EXPECT_EQ(QImage(path("film/frame_0004.png")), QImage(path("last.png")));

    trigger("export_movie");
    choose("movie_kind", "a folder of PNG frames");
    find<QSpinBox>("movie_frames").setValue(5);
    QDir(path(".")).mkdir("watched");
    answer_file_dialog(path("watched"));
    find<QDialog>("movie_dialog").accept();
    await_movie();
    for (const char* frame : {"/frame_0001.png", "/frame_0004.png"})
        EXPECT_EQ(QImage(path("watched") + frame).text("Time"), QImage(path("film") + frame).text("Time"));
    EXPECT_EQ(QImage(path("watched/frame_0004.png")).text("Time").toDouble(), sample().time);
}

}  // namespace
}  // namespace spinodal
