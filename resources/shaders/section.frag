// Draws a section. The picture fills `pixels` of `values`, and stands for a region of a periodic section.

uniform sampler2D values;
uniform vec2 pixels;
uniform vec2 start;     // The canvas's corner, in sides of the section, from the region's corner.
uniform vec2 extent;    // The canvas's size, likewise.
uniform vec2 coverage;  // The region's size, likewise.
uniform vec2 first;     // The places on the canvas of the first and the last value between walls.
uniform vec2 last;
uniform float bands;    // The parts that the contours cut the range into.
uniform float stroke;   // The width of a contour, in pixels.
// The view declares `blend`, between neighbouring values; `profile`, for one row that is drawn as the area
// under its graph; and `contours`.

// The value or the colour, and 1; or zeros outside a mask.
vec4 value_at(vec2 pixel) {
    float value = texelFetch(values, ivec2(pixel - pixels * floor((pixel + 0.5) / pixels)), 0).r;
    return isnan(value) ? vec4(0.0) : vec4(composite ? unpacked(value) : vec3(value), 1.0);
}

vec4 blended(vec2 point) {
    vec2 corner = floor(point - 0.5);
    vec2 share = point - 0.5 - corner;
    return mix(mix(value_at(corner), value_at(corner + vec2(1, 0)), share.x),
               mix(value_at(corner + vec2(0, 1)), value_at(corner + vec2(1, 1)), share.x), share.y);
}

void main() {
    vec2 inside = fract(start + clamp(place, first, last) * extent) / coverage;
    vec2 point = inside * pixels;
    vec4 value = blend ? blended(point) : value_at(floor(point));
    float level = composite ? 1.05 : level_of(value.x / value.w);
    colour = vec4(composite ? value.rgb / value.w : colour_of(level), 1.0);
    if (contours && !composite && !profile) {
        vec4 even = blend ? value : blended(point);
        float height = level_of(even.x / even.w) * bands;
        float nearest = clamp(round(height), 1.0, bands - 1.0);
        float gap = abs(height - nearest) / max(length(vec2(dFdx(height), dFdy(height))), 1e-6);
        // ui/views/overlays.cpp chooses the same ink.
        vec3 ink = vec3(dot(colour_of(nearest / bands), vec3(0.34, 0.5, 0.16)) < 0.4 ? 1.0 : 0.0);
        if (scale > 0.0 && even.w > 0.99) colour.rgb = mix(colour.rgb, ink, 0.85 * clamp(stroke / 2.0 + 0.5 - gap, 0.0, 1.0));
    }
    if (profile) {
        // ui/views/figure.cpp leaves the same 5% above and below the range.
        float depth = level - (1.05 - 1.1 * place.y);
        float pixel = abs(dFdy(depth)) + min(abs(dFdx(depth)), 0.02);
        colour = mix(background, colour, clamp(depth / pixel + 0.5, 0.0, 1.0));
    }
    // Beyond the region, the next frame will cover it.
    if (value.w < 0.5 || inside.x > 1.0 || inside.y > 1.0) colour = background;
}
