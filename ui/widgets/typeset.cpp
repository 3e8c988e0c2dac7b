#include "ui/widgets/typeset.hpp"

#include <QRegularExpression>
#include <span>

#include "engine/model/formula/syntax.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

using Kind = Syntax::Kind;

MathRow operator+(MathRow left, const MathRow& right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

MathRow upright(const QString& text) {
    return {glyphs(text)};
}

/// A sign between two parts, before which a line may break.
/// A wider fraction or root is written out on the line, where it can be broken.
constexpr double widest_unbroken = 13;

MathRow between(const QString& sign, double space, int break_level) {
    MathBox box = joined({gap(space), glyphs(sign), gap(space)});
    box.break_level = break_level;
    return {box};
}

/// A letter is slanted, and a word is not.
MathBox word(const QString& text) {
    const QString letters = greek(text);
    const bool is_letter = letters.size() == 1 && letters[0].isLetter();
    return glyphs(letters, (is_letter && !(letters != text && letters[0].isUpper())) || letters == "kT");
}

/// What follows the first _, or the digits at the end, is an index. Words such as wall_value stay whole.
MathRow name(const std::string& text) {
    if (text == "inf") return upright("∞");
    static const QRegularExpression parts(R"(^([^_\d][^_]*?)(?:_(.+)|(\d+))$)");
    const QRegularExpressionMatch match = parts.match(qt(text));
    if (!match.hasMatch() || (greek(match.captured(1)).size() > 2 && match.captured(2).size() > 2))
        return {word(qt(text))};
    MathBox index;
    for (const QString& piece : (match.captured(2) + match.captured(3)).split('_')) {
        if (!index.text.isEmpty()) index += glyphs(",");
        index += joined(name(piece.toStdString()));
    }
    return {word(match.captured(1)), lowered(index)};
}

MathRow number(const std::string& text) {
    const QStringList parts = qt(text).toLower().split('e');
    if (parts.size() == 1) return upright(parts[0]);
    const MathBox ten = glyphs(parts[0] == "1" ? "10" : parts[0] + "×10");
    return {joined({ten, raised(glyphs(QString::number(parts[1].toInt()).replace('-', u'−')), ten)})};
}

const Syntax& bare(const Syntax& syntax) {
    return syntax.kind == Kind::brackets ? bare(syntax.parts[0]) : syntax;
}

bool calls(const Syntax& syntax, std::initializer_list<const char*> functions) {
    return syntax.kind == Kind::call && std::ranges::count(functions, syntax.text) > 0;
}

/// It is printed as a sign before its operand, with no brackets round the whole.
bool is_prefixed(const Syntax& syntax) {
    return calls(syntax, {"lap", "grad", "div", "curl", "dx", "dy", "dz", "sum"});
}

bool is_sum(const Syntax& syntax) {
    return syntax.kind == Kind::prefix ||
           (syntax.kind == Kind::chain && syntax.signs[0] != "*" && syntax.signs[0] != "/");
}

class Typesetter {
public:
    /// In an exponent, fractions are written with a slash.
    explicit Typesetter(bool in_exponent = false) : in_exponent_(in_exponent) {}

    MathRow row(const Syntax& syntax) const {
        switch (syntax.kind) {
        case Kind::number: return number(syntax.text);
        case Kind::name: return name(syntax.text);
        case Kind::call: return call(syntax);
        case Kind::index: return name(syntax.text) + MathRow{lowered(subscripts(syntax.parts))};
        case Kind::brackets: return bracketed(bare(syntax));
        case Kind::prefix: return upright(syntax.text == "-" ? "−" : "+") + row(syntax.parts[0]);
        case Kind::component: return base(syntax.parts[0]) + MathRow{lowered(word(qt(syntax.text)))};
        case Kind::power: return to_power(base(syntax.parts[0]), syntax.parts[1]);
        default: return is_sum(syntax) ? sum(syntax) : product(syntax);
        }
    }

private:
    MathRow bracketed(const Syntax& syntax) const { return fenced("(", row(syntax), ")"); }

    static MathBox subscripts(std::span<const Syntax> indices) {
        MathRow all;
        for (const Syntax& index : indices)
            all = all + (all.empty() ? MathRow() : upright(",")) + Typesetter(true).row(index);
        return joined(all);
    }

    MathRow base(const Syntax& syntax) const {
        const bool is_open =
            is_prefixed(syntax) || calls(syntax, {"dot", "rate", "exp", "filter"}) ||
            (syntax.kind == Kind::number && syntax.text.find_first_of("eE") != std::string::npos);
        return is_open ? bracketed(syntax) : row(syntax);
    }

    MathRow operand(const Syntax& syntax) const {
        const Syntax& inner = bare(syntax);
        const bool is_plain = inner.kind == Kind::name || inner.kind == Kind::index ||
                              inner.kind == Kind::component || is_prefixed(inner) ||
                              calls(inner, {"mu", "vector", "mean", "white"});
        return is_plain ? row(inner) : bracketed(inner);
    }

    static MathRow to_power(const MathRow& base, const Syntax& exponent) {
        return base + MathRow{raised(joined(Typesetter(true).row(bare(exponent))), base.back())};
    }

    MathRow sum(const Syntax& chain) const {
        static const QMap<QString, QString> signs{
            {"-", "−"}, {"<=", "≤"}, {">=", "≥"}, {"!=", "≠"}, {"==", "="}};
        MathRow all = row(chain.parts[0]);
        for (std::size_t i = 0; i < chain.signs.size(); ++i) {
            const Syntax& part = chain.parts[i + 1];
            const QString sign = qt(chain.signs[i]);
            const bool has_two_signs = part.kind == Kind::prefix && (sign == "+" || sign == "-");
            all = all + between(signs.value(sign, sign), in_exponent_ ? 0.05 : 0.22, 0) +
                  (has_two_signs ? bracketed(part) : row(part));
        }
        return all;
    }

    /// Factors stand side by side, with a dot only where they would run together.
    MathRow factors(const std::vector<const Syntax*>& all, bool may_open) const {
        if (all.size() == 1 && may_open) return row(bare(*all[0]));
        MathRow result;
        for (std::size_t i = 0; i < all.size(); ++i)
            result = times(result, i > 0 && all[i]->kind == Kind::prefix ? bracketed(*all[i]) : row(*all[i]),
                           i > 0 && is_prefixed(*all[i - 1]));
        return result;
    }

    static MathRow times(const MathRow& left, const MathRow& right, bool needs_dot) {
        if (left.empty()) return right;
        static const QRegularExpression is_word("^[A-Za-z_]{2}");
        const QString& next = right.front().text;
        const bool ends_in_word = left.back().text.contains(is_word) && !left.back().text.startsWith('_');
        const bool has_dot = needs_dot || next[0].isDigit() || next[0] == '.' ||
                             (ends_in_word && (next[0].isLetter() || next[0] == '('));
        MathBox space = gap(ends_in_word || next.contains(is_word) ? 0.2 : 0.08);
        space.break_level = 2;
        return left + (has_dot ? between("·", 0.12, 2) : MathRow{space}) + right;
    }

    /// Each division takes the factors before it as its numerator.
    MathRow product(const Syntax& chain) const {
        MathRow result;
        std::vector<const Syntax*> above;
        for (std::size_t i = 0; i < chain.parts.size();) {
            above.push_back(&chain.parts[i++]);
            std::vector<const Syntax*> below;
            while (i < chain.parts.size() && chain.signs[i - 1] == "/") below.push_back(&chain.parts[i++]);
            if (below.empty() && i < chain.parts.size()) continue;
            const bool starts_negative = above[0]->kind == Kind::prefix && above[0]->text == "-";
            const bool pulls_sign = starts_negative && result.empty() && !below.empty();
            if (pulls_sign) above[0] = &above[0]->parts.front();
            MathRow part;
            if (below.empty()) {
                part = starts_negative && !result.empty() ? fenced("(", factors(above, false), ")")
                                                          : factors(above, false);
            } else if (!in_exponent_ && joined(factors(above, true)).descent > 0.5 &&
                       below[0]->kind == Kind::number) {
                part = MathRow{fraction(glyphs("1"), joined(factors(below, true)))} + factors(above, false);
            } else if (const MathBox stacked =
                           fraction(joined(factors(above, true)), joined(factors(below, true)));
                       !in_exponent_ && stacked.width < widest_unbroken) {
                part = {stacked};
            } else {
                part = factors(above, false) + between("/", 0.04, 2) +
                       (below.size() > 1 ? fenced("(", factors(below, false), ")") : factors(below, false));
            }
            result = times(result, pulls_sign ? upright("−") + part : part, false);
            above.clear();
        }
        return result;
    }

    MathRow arguments(const Syntax& call) const {
        MathRow all;
        for (const Syntax& part : call.parts) {
            if (!all.empty()) all = all + upright(",") + between("", 0.1, 0);
            all = all + row(part);
        }
        return fenced("(", all, ")");
    }

    static MathRow nabla_to(const char* exponent) {
        return {joined({glyphs("∇"), raised(glyphs(exponent), glyphs("∇"))})};
    }

    MathRow of_one(const std::string& function, const Syntax& a) const {
        const MathRow partial{glyphs("∂", true)};
        if (function == "lap" && calls(a, {"lap"}) && a.parts.size() == 1)
            return nabla_to("4") + operand(a.parts[0]);
        if (function == "lap") return nabla_to("2") + operand(a);
        if (function == "grad") return upright("∇") + operand(a);
        if (function == "div") return upright("∇·") + operand(a);
        if (function == "curl") return upright("∇×") + operand(a);
        if (function == "dx" || function == "dy" || function == "dz")
            return partial + MathRow{lowered(word(qt(function.substr(1))))} + operand(a);
        if (function == "mu") return {word("mu"), lowered(joined(row(a)))};
        if (function == "rate") return {fraction(joined(partial + operand(a)), joined(partial + name("t")))};
        if (function == "sqrt") {
            const MathBox whole = root(joined(row(a)));
            const MathRow open = bracketed(bare(a));
            return whole.width < widest_unbroken ? MathRow{whole}
                                                 : open + MathRow{raised(glyphs("1/2"), open.back())};
        }
        if (function == "abs") return fenced("|", row(a), "|");
        if (function == "mean") return fenced("⟨", row(a), "⟩");
        if (function == "sum") return MathRow{glyphs("∑"), gap(0.1)} + (is_sum(a) ? bracketed(a) : row(a));
        if (function == "exp" && !in_exponent_ && joined(Typesetter(true).row(a)).width < 4)
            return to_power(upright("e"), a);
        if (function != "integral") return {};
        const MathBox sign = glyphs("∫").scaled(1.4, 1.8);
        MathBox centred{.text = sign.text};
        centred.put(sign, {0, (sign.ascent - sign.descent) / 2 - 0.26});
        return MathRow{centred, gap(0.14), gap(0.1)} + (is_sum(a) ? bracketed(a) : row(a)) +
               MathRow{gap(0.16), glyphs("d"), word("V")};
    }

    /// k^(2 s) is (−∇²)^s.
    MathRow filter(const Syntax& a, const Syntax& multiplier) const {
        if (multiplier.kind != Kind::power || multiplier.parts[0] != Syntax{Kind::name, "k"}) return {};
        const Syntax& twice = bare(multiplier.parts[1]);
        const MathRow minus_laplacian = fenced("(", upright("−") + nabla_to("2"), ")");
        if (twice == syntax_of("-2")) return to_power(minus_laplacian, *syntax_of("-1")) + operand(a);
        if (twice.signs != std::vector<std::string>{"*"} || twice.parts[0].text != "2") return {};
        return to_power(minus_laplacian, twice.parts[1]) + operand(a);
    }

    MathRow call(const Syntax& syntax) const {
        const std::string& function = syntax.text;
        const std::vector<Syntax>& parts = syntax.parts;
        MathRow special;
        if (function == "white") return {word("xi")};
        if (function == "vector") return arguments(syntax);
        if (parts.size() == 1) special = of_one(function, bare(parts[0]));
        if (parts.size() > 1 && function == "sum")
            return MathRow{glyphs("∑"), lowered(subscripts(std::span(parts).first(parts.size() - 1))),
                           gap(0.1)} +
                   (is_sum(parts.back()) ? bracketed(parts.back()) : row(parts.back()));
        if (parts.size() == 2 && function == "diff") {
            const MathRow partial{glyphs("∂", true)};
            return {
                fraction(joined(partial + (parts[0].kind == Kind::call ? row(parts[0]) : operand(parts[0]))),
                         joined(partial + operand(parts[1])))};
        }
        if (parts.size() == 3 && function == "bounds")
            return row(parts[0]) + between("≤", 0.22, 0) + row(parts[1]) + between("≤", 0.22, 0) +
                   row(parts[2]);
        if (parts.size() == 2 && function == "filter") special = filter(parts[0], bare(parts[1]));
        if (parts.size() == 2 && function == "dot") {
            special = parts[0] == parts[1] ? to_power(fenced("|", row(parts[0]), "|"), {Kind::number, "2"})
                                           : operand(parts[0]) + between("·", 0.1, -1) + operand(parts[1]);
        }
        return special.empty() ? name(function) + arguments(syntax) : special;
    }

    bool in_exponent_;
};

}  // namespace

MathRow typeset(const std::string& formula) {
    constexpr std::size_t longest = 1500;
    if (const std::optional<Syntax> syntax = formula.size() <= longest ? syntax_of(formula) : std::nullopt)
        return Typesetter().row(*syntax);
    MathRow words;
    for (const QString& each : qt(formula).left(200).split(' ')) words = words + between(each, 0.1, 0);
    return formula.size() > 200 ? words + upright("…") : words;
}

MathRow typeset(const std::string& left, const std::string& right) {
    if (left.empty()) return typeset(right);
    return typeset(left) + between("=", 0.28, 1) + typeset(right);
}

}  // namespace spinodal
