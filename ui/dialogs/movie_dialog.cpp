#include "ui/dialogs/movie_dialog.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QSpinBox>

#include "ui/file_dialogs.hpp"
#include "ui/publish/movie.hpp"
#include "ui/publish/video.hpp"
#include "ui/session.hpp"
#include "ui/views/run_view.hpp"
#include "ui/views/view_grid.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

MovieDialog::MovieDialog(Session& session, const ViewGrid& views, QWidget* parent)
    : JobDialog(parent, "Movie"),
      session_(session),
      views_(views),
      start_(add(
          "Film",
          described(
              new QComboBox, "movie_start",
              "The first has all your changes and strokes. The others have the settings as they are now."))),
      from_(add_line("From", "movie_from", "The time of the first frame.", "the start")),
      to_(add_line("To", "movie_to", "The time of the last frame.", "the end")),
      spacing_(
          add("Spacing",
              described(new QComboBox, "movie_spacing",
                        "By change, the frames lie closest where most happens. That takes a second pass."))),
      frames_(add_count("Frames", "movie_frames", "How many pictures to take.", 2, FrameTimes().frames,
                        FrameTimes::most_frames)),
      kind_(add("Save as", described(new QComboBox, "movie_kind", "An MP4 needs ffmpeg to be installed."))),
      rate_(add_count("Frames a second", "movie_rate", "How fast an MP4 plays.", 1, 25, 240)),
      turn_(add_count("Turn the camera", "movie_turn", "How far a 3D view goes round, over the whole movie.",
                      -3600, 0, 3600)),
      width_(add_count("Width", "movie_width", "The width of a frame.", Image::least_width,
                       Movie::default_width, Image::most_width)),
      axes_(add("", described(new QCheckBox("Axes, colour bar and time"), "movie_axes",
                              "Without them, the field fills the frame."))),
      scale_bar_(
          add("", described(new QCheckBox("Scale bar"), "movie_scale_bar", "A bar of a round length."))) {
    width_->setSuffix(" pixels");
    for (QCheckBox* tick : {axes_, scale_bar_}) tick->setChecked(true);
    turn_->setSuffix("°");
    turn_->setSingleStep(90);
    const auto follow = [this] { turn_->setEnabled(session_.scenario().is_shown_solid()); };
    connect(&session, &Session::scenario_changed, this, follow);
    follow();
    start_->addItems({"the run as it was watched", "a new run from t = 0", "on from here"});
    spacing_->addItems({"by how much changes", "even in time", "even in log time"});
    kind_->addItem("a folder of PNG frames");
    if (can_write_mp4()) kind_->addItem("MP4");
    kind_->setCurrentIndex(kind_->count() - 1);
}

JobDialog::Job MovieDialog::make_job() {
    const Device device = session_.device();
    const Recording recording = session_.run().recording().get();
    // Before its first step, there is nothing that was watched.
    const int start = start_->currentIndex() == as_watched && recording.time == 0 && !number_in(*to_)
                          ? from_now
                          : start_->currentIndex();
    const Movie movie{{number_in(*from_), number_in(*to_), frames_->value(),
                       static_cast<FrameTimes::Spacing>(spacing_->currentIndex())},
                      static_cast<double>(rate_->value()),
                      {width_->value(), axes_->isChecked(), scale_bar_->isChecked()},
                      views_.shown().front()->as_drawing(),
                      static_cast<double>(turn_->value())};
    movie.times.span(start == from_now ? session_.status().run->sample.time : 0,
                     start == as_watched ? recording.time : session_.scenario().end);
    const std::function<Checkpoint()> now =
        start == from_now ? session_.run().keep() : [] { return Checkpoint(); };
    const QString path = kind_->currentIndex() == 1
                             ? ask_file_to_write(this, "Save the movie", "movie", {"MP4 video (*.mp4)"})
                             : ask_folder(this, "A folder for the frames");
    if (path.isEmpty()) return {};
    return [=, this, scenario = session_.scenario()](const Observer& observer) {
        const auto context = std::make_shared<Context>(device);
        const auto open = [&] {
            return start == as_watched
                       ? Playback(context, recording, scenario)
                       : Playback(std::make_unique<LiveRun>(context, scenario, now().snapshot.get()));
        };
        const bool done = movie.make(open, path.toStdString(), observer);
        return [this, done, path] { say(done ? "Saved " + path : "Stopped."); };
    };
}

}  // namespace spinodal
