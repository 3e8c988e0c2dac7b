#include "engine/model/editing/glossary.hpp"

namespace spinodal {

std::span<const GlossaryEntry> glossary() {
    static constexpr GlossaryEntry entries[] = {
        {"dx(a)", "The derivative of any expression along x."},
        {"dy(a)", "The derivative along y, which is 0 on a grid of one axis."},
        {"dz(a)", "The derivative along z, which is 0 on a grid of one or two axes."},
        {"lap(a)", "The Laplacian."},
        {"grad(a)", "The gradient, which is a vector."},
        {"div(w)", "The divergence of a vector."},
        {"curl(w)",
         "The curl. In 2D the curl of a vector is a number, and the curl of a number is a vector."},
        {"vector(a, b)", "A vector, from up to three components."},
        {"dot(w, w)", "The scalar product of two vectors."},
        {"mu(c)", "The chemical potential δF/δc of a field, with every term of F."},
        {"rate(c)", "The time derivative of another field."},
        {"mean(a)", "The mean over the domain."},
        {"integral(a)", "The integral over the domain."},
        {"maximum(a)", "The greatest value in the domain."},
        {"minimum(a)", "The least value in the domain."},
        {"diff(a, c)", "The partial derivative of a formula by a field, a parameter or an argument."},
        {"sum(g)",
         "The sum of a formula over the members of a family of fields. With indices, as in sum(j, k, chi[j, "
         "k] * g[j] * g[k]), it runs over the family or the table that each is used on."},
        {"filter(a, exp(-k))",
         "Multiplies each mode of the first value by the second, which is a formula in k, kx, ky, kz, the "
         "parameters and the time. A mode where that is infinite becomes 0."},
        {"white()",
         "Gaussian noise with ⟨ξξ⟩ = δ(x − x′)δ(t − t′), in Itô's sense. Each call is independent."},
        {"noise()", "For a start or a mask: a random number for each point, uniform from −1 to 1."},
        {"normal()",
         "For a start or a mask: a random number for each point, from the standard normal distribution."},
        {"voronoi(10)",
         "For the start of a family: divides the box into so many cells, and is 1 in those of this member."},
        {"if(a < b, a, b)", "The second value where the comparison holds, and else the third."},
        {"step(a)", "1 where a is above 0, and else 0."},
        {"sign(a)", "−1, 0 or 1."},
        {"abs(a)", "The absolute value."},
        {"floor(a)", "The largest whole number that is not above a."},
        {"min(a, b)", "The least of two or more values."},
        {"max(a, b)", "The greatest of two or more values."},
        {"clamp(a, 0, 1)", "The first value, kept between the other two."},
        {"sqrt(a)", "The square root."},
        {"pow(a, b)", "The same as a^b."},
        {"exp(a)", "The exponential."},
        {"log(a)", "The natural logarithm."},
        {"ln(a)", "The natural logarithm too."},
        {"log10(a)", "The logarithm to base 10."},
        {"sin(a)", "The sine of an angle in radians."},
        {"cos(a)", "The cosine."},
        {"tan(a)", "The tangent."},
        {"asin(a)", "The inverse sine."},
        {"acos(a)", "The inverse cosine."},
        {"atan(a)", "The inverse tangent."},
        {"atan2(b, a)", "The angle of the point (a, b), from −π to π."},
        {"sinh(a)", "The hyperbolic sine."},
        {"cosh(a)", "The hyperbolic cosine."},
        {"tanh(a)", "The hyperbolic tangent."},
        {"erf(a)", "The error function."},
    };
    return entries;
}

}  // namespace spinodal
