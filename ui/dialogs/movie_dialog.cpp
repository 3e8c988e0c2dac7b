#include "ui/dialogs/movie_dialog.hpp"

#include <QComboBox>
#include <QLineEdit>
#include <QSpinBox>

#include "ui/file_dialogs.hpp"
#include "ui/publish/movie.hpp"
#include "ui/publish/video.hpp"
#include "ui/session.hpp"
#include "ui/views/field_page.hpp"
#include "ui/views/section_grid.hpp"
#include "ui/views/section_view.hpp"
#include "ui/views/volume_view.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

MovieDialog::MovieDialog(Session& session, const FieldPage& page, QWidget* parent)
    : JobDialog(parent, "Movie"),
      session_(session),
      page_(page),
      start_(add("Start with",
                 described(new QComboBox, "movie_start",
                           "The movie is of a copy of the run, with the settings as they are now."))),
      from_(add_line("From", "movie_from", "The time of the first frame.", "the start")),
      to_(add_line("To", "movie_to", "The time of the last frame.", "the end time")),
      spacing_(add("Spacing", described(new QComboBox, "movie_spacing",
                                        "In log time, coarsening seems to go on at a steady pace."))),
      frames_(add_count("Frames", "movie_frames", "How many pictures to take.", 2, FrameTimes().frames,
                        FrameTimes::most_frames)),
      kind_(add("Save as", described(new QComboBox, "movie_kind", "An MP4 needs ffmpeg to be installed."))),
      rate_(add_count("Frames a second", "movie_rate", "How fast an MP4 plays.", 1, 25, 240)),
      turn_(add_count("Turn the camera", "movie_turn", "How far a 3D view goes round, over the whole movie.",
                      -3600, 0, 3600)),
      figure_(*this, "movie", Movie::default_width) {
    turn_->setSuffix("°");
    turn_->setSingleStep(90);
    const auto follow = [this] { turn_->setEnabled(session_.scenario().is_shown_solid()); };
    connect(&session, &Session::scenario_changed, this, follow);
    follow();
    start_->addItems({"the initial field", "the field as it is now"});
    spacing_->addItems({"even in time", "even in log time"});
    kind_->addItem("a folder of PNG frames");
    if (can_write_mp4()) kind_->addItem("MP4");
    kind_->setCurrentIndex(kind_->count() - 1);
}

JobDialog::Job MovieDialog::make_job() {
    const bool from_now = start_->currentIndex() == 1;
    const Device device = session_.device();
    const Movie movie{{number_in(*from_), number_in(*to_), frames_->value(), spacing_->currentIndex() == 1},
                      static_cast<double>(rate_->value()),
                      page_.sections().first().look(),
                      figure_.take(),
                      session_.watch().section,
                      page_.volume().scene(),
                      static_cast<double>(turn_->value())};
    movie.times.list(from_now ? session_.status().run->sample.time : 0, session_.scenario().end);
    const std::function<Checkpoint()> now = from_now ? session_.keep() : [] { return Checkpoint(); };
    const QString path = kind_->currentIndex() == 1
                             ? ask_file_to_write(this, "Save the movie", "movie", {"MP4 video (*.mp4)"})
                             : ask_folder(this, "A folder for the frames");
    if (path.isEmpty()) return {};
    return [this, movie, now, path, device, scenario = session_.scenario()](const Observer& observer) {
        LiveRun run(std::make_shared<Context>(device), scenario, now().snapshot.get());
        const bool done = movie.make(run, path.toStdString(), observer);
        return [this, done, path] { say(done ? "Saved " + path : "Stopped."); };
    };
}

}  // namespace spinodal
