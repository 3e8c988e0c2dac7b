#version 150
// Colours raw values. The picture fills `pixels` of `values`, and stands for a region of a periodic section.

uniform sampler2D values;
uniform sampler2D palette;
uniform vec2 pixels;
uniform vec2 start;     // The canvas's corner, in sides of the section, from the region's corner.
uniform vec2 extent;    // The canvas's size, likewise.
uniform vec2 coverage;  // The region's size, likewise.
uniform float low;      // The value of the first colour.
uniform float scale;    // 1 over the width of the range; 0 where it has none.
uniform bool blend;     // Between neighbouring values.
uniform bool profile;   // One row, drawn as the area under its graph.
uniform vec4 background;

in vec2 place;
out vec4 colour;

float value_at(vec2 pixel) {
    return texelFetch(values, ivec2(pixel - pixels * floor((pixel + 0.5) / pixels)), 0).r;
}

float blended(vec2 point) {
    vec2 corner = floor(point - 0.5);
    vec2 share = point - 0.5 - corner;
    return mix(mix(value_at(corner), value_at(corner + vec2(1, 0)), share.x),
               mix(value_at(corner + vec2(0, 1)), value_at(corner + vec2(1, 1)), share.x), share.y);
}

void main() {
    vec2 inside = fract(start + place * extent) / coverage;
    vec2 point = inside * pixels;
    float level = scale > 0.0 ? ((blend ? blended(point) : value_at(floor(point))) - low) * scale : 0.5;
    colour = texelFetch(palette, ivec2(clamp(level * 256.0, 0.0, 255.0), 0), 0);
    if (profile) {
        // ui/views/figure.cpp leaves the same 5% above and below the range.
        float depth = level - (1.05 - 1.1 * place.y);
        float pixel = abs(dFdy(depth)) + min(abs(dFdx(depth)), 0.02);
        colour = mix(background, colour, clamp(depth / pixel + 0.5, 0.0, 1.0));
    }
    if (inside.x > 1.0 || inside.y > 1.0) colour = background;  // The next frame will cover it.
}
