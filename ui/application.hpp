#pragma once

#include <QApplication>

namespace spinodal {

/// Qt, set up as the window needs it.
class Application : public QApplication {
public:
    /// Throws an InputError where there is no display.
    Application();
};

}  // namespace spinodal
