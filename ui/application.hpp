#pragma once

#include <QApplication>

namespace spinodal {

/// Qt, set up as the window needs it.
class Application : public QApplication {
public:
    enum class Screen { needed, none };

    /// Without a screen it serves to draw figures. Where one is needed and missing, it ends the process with
    /// a message.
    explicit Application(Screen screen = Screen::needed);
};

}  // namespace spinodal
