// MATLAB's files. A matrix lies as imagesc shows it: A(y, x, z).

#include <matio.h>

#include <algorithm>
#include <memory>

#include "engine/io/hdf5/library.hpp"
#include "engine/io/raster/decoders.hpp"
#include "engine/support/system/file.hpp"

namespace spinodal {
namespace {

using Variable = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

/// The library reads only from a path, and the newest version of the format through HDF5.
void with_mat_file(std::string_view bytes, const std::function<void(mat_t*)>& use) {
    const TemporaryFile copy(bytes);
    const std::string path = copy.path().string();
    static bool complained = false;
    const auto lock = lock_hdf5();
    read_untrusted(bytes.size(), [&] {
        complained = false;
        Mat_LogInitFunc("", [](int level, auto*) { complained |= level <= MATIO_LOG_LEVEL_CRITICAL; });
        H5::Exception::dontPrint();
        const std::unique_ptr<mat_t, decltype(&Mat_Close)> file(Mat_Open(path.c_str(), MAT_ACC_RDONLY),
                                                                Mat_Close);
        if (file) use(file.get());
        if (!file || complained) throw InputError("it is damaged or cut short");
    });
}

Raster read_variable(std::string_view bytes, const std::string& name) {
    Raster raster;
    with_mat_file(bytes, [&](mat_t* file) {
        const Variable variable(Mat_VarReadInfo(file, name.c_str()), Mat_VarFree);
        if (!variable) throw InputError("it is damaged or cut short");
        std::vector<std::size_t> shape(variable->dims, variable->dims + variable->rank);
        if (shape.size() > 3) std::erase(shape, 1);
        if (shape.size() == 3) std::rotate(shape.begin(), shape.begin() + 2, shape.end());
        if (shape.size() == 2) std::erase(shape, 1);
        raster = shaped(shape);

        const bool read = Mat_VarReadDataAll(file, variable.get()) == 0 && variable->data != nullptr;
        const matio_classes type = variable->class_type;
        const std::size_t width = Mat_SizeOfClass(type);
        if (!read || variable->nbytes != raster.count() * width)
            throw InputError("it is damaged or cut short");
        std::vector<double> stored;
        append_numbers(stored, {static_cast<const char*>(variable->data), variable->nbytes},
                       {type <= MAT_C_SINGLE           ? 'f'
                        : (type - MAT_C_INT8) % 2 == 0 ? 'i'
                                                       : 'u',
                        width});
        const auto rows = static_cast<std::ptrdiff_t>(raster.size[1]);
        gather(raster, stored, {rows, 1, rows * static_cast<std::ptrdiff_t>(raster.size[0])});
    });
    return raster;
}

/// The library takes the end of the file for the end of the list. In version 5 each variable states its
/// length.
void require_whole(std::string_view bytes) {
    if (!bytes.starts_with("MATLAB 5.0")) return;
    std::size_t end = 128;
    while (end + 8 <= bytes.size()) {
        std::vector<double> length;
        append_numbers(length, bytes.substr(end + 4, 4), {'u', 4, bytes[126] == 'M'});
        end += 8 + static_cast<std::size_t>(length[0]);
    }
    if (end != bytes.size()) throw InputError("it is damaged or cut short");
}

}  // namespace

Parts matlab_parts(std::string_view bytes) {
    require_whole(bytes);
    Parts parts;
    with_mat_file(bytes, [&](mat_t* file) {
        while (const Variable variable{Mat_VarReadNextInfo(file), Mat_VarFree}) {
            if (variable->name == nullptr || variable->dims == nullptr || variable->isComplex != 0 ||
                variable->class_type < MAT_C_DOUBLE || variable->class_type > MAT_C_UINT64 ||
                std::none_of(variable->dims, variable->dims + variable->rank,
                             [](std::size_t n) { return n > 1; }))
                continue;
            parts.push_back({variable->name, [bytes, name = std::string(variable->name)] {
                                 return read_variable(bytes, name);
                             }});
        }
    });
    return parts;
}

}  // namespace spinodal
