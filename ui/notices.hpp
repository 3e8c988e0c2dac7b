#pragma once

class QAction;

namespace spinodal {

class Banner;
class Session;

/// Has the banner tell what the run has to say: errors, warnings, the end, and a change that awaits a reset.
void announce_run(Session& session, Banner& banner, QAction& reset);

}  // namespace spinodal
