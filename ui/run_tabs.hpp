#pragma once

#include <QTabBar>
#include <functional>

namespace spinodal {

class Session;

/// A tab for each of the runs that are compared, which says whose settings are on show. It hides while there
/// is only one.
class RunTabs : public QTabBar {
public:
    RunTabs(Session& session, std::function<void(std::size_t place)> close);

private:
    void follow_runs();

    Session& session_;
};

}  // namespace spinodal
