#include "engine/support/text/json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

namespace spinodal {
namespace {

void drop_decimal_points(Json& value) {
    if (value.is_structured()) {
        for (Json& part : value) drop_decimal_points(part);
    } else if (value.is_number_float()) {
        const double number = value;
        if (std::abs(number) < 0x1p53 && number == std::floor(number))
            value = static_cast<std::int64_t>(number);
    }
}

}  // namespace

std::string json_text(Json value) {
    drop_decimal_points(value);
    return value.dump(4, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace spinodal
