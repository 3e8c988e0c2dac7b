// What takes the place of pictures.cpp in a program without Qt.

#include "engine/io/raster/decoders.hpp"

namespace spinodal {

Parts picture_parts(std::string_view bytes) {
    if (bytes.starts_with("\xff\xd8\xff") || (bytes.starts_with("BM") && bytes.find('\0') < 16))
        throw InputError("this build has no Qt, which reads JPEG and BMP. Save it as PNG or TIFF");
    return {};
}

}  // namespace spinodal
