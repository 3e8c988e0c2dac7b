#pragma once

#include <memory>

#include "ui/sharing/frame_ring.hpp"

namespace spinodal {

/// The frame target of the window. It writes the engine's pictures straight into OpenGL's textures where
/// the device can, and copies them through the host where it cannot. Made and destroyed on the GUI thread.
/// One for an engine that shares its thread is made `beside` the target of that engine.
std::unique_ptr<FrameTarget> make_frame_courier(FrameRing& ring, bool allow_sharing,
                                                const FrameTarget* beside);

}  // namespace spinodal
