#include "engine/support/text/unicode.hpp"

#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

namespace spinodal {
namespace {

icu::UnicodeString widened(std::string_view text) {
    return icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())});
}

std::string narrowed(const icu::UnicodeString& text) {
    std::string narrow;
    return text.toUTF8String(narrow);
}

}  // namespace

std::string decoded_text(std::string_view bytes) {
    const auto size = static_cast<std::int32_t>(bytes.size());
    std::int32_t mark = 0;
    UErrorCode status = U_ZERO_ERROR;
    const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &status);
    return narrowed({bytes.data() + mark, size - mark, encoding != nullptr ? encoding : "UTF-8"});
}

bool is_utf8(std::string_view text) {
    return narrowed(widened(text)) == text;
}

std::string decomposed(std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    return narrowed(icu::Normalizer2::getNFDInstance(status)->normalize(widened(text), status));
}

std::string first_characters(std::string_view text, int count) {
    const icu::UnicodeString wide = widened(text);
    return narrowed(wide.tempSubString(0, wide.moveIndex32(0, count)));
}

}  // namespace spinodal
