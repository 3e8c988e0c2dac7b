#include "engine/device/fft/pass.hpp"

#include <fmt/format.h>

namespace spinodal {

Generated PassSource::wrapped(bool with_modes, bool with_cells) const {
    Generated pass = macros({{"FIELDS", channels.most()},
                             {"LOADS", channels.inputs},
                             {"STORES", channels.outputs},
                             {"ONCE", is_whole_cycle_once() ? 1 : 0},
                             {"FILTERS", kind == PassKind::filter ? 1 : 0},
                             {"LOOPS", kind == PassKind::loops ? 1 : 0},
                             {"SELF_CONTROLLED", kind == PassKind::self_controlled ? 1 : 0},
                             {"WITH_MODES", with_modes ? 1 : 0},
                             {"WITH_CELLS", with_cells ? 1 : 0}});
    pass.files["generated/pass.cl"] = fmt::format("#include \"{}\"\n", path);
    return pass + generated + (with_cells ? of_cells : Generated());
}

}  // namespace spinodal
