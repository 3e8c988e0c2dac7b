// What the shaders of a canvas share. Values are raw, and NaN outside a mask.
// The canvas declares `composite`: whether the values are colours, 0xRRGGBB; and `smooths_edges`.

uniform sampler2D palette;
uniform float low;       // The value of the first colour.
uniform float scale;     // 1 over the width of the range; 0 where it has none.
uniform vec4 background;

in vec2 place;
out vec4 colour;

float level_of(float value) {
    return scale > 0.0 ? (value - low) * scale : 0.5;
}

vec3 colour_of(float level) {
    return texelFetch(palette, ivec2(clamp(level * 256.0, 0.0, 255.0), 0), 0).rgb;
}

vec3 unpacked(float value) {
    return vec3(ivec3(int(value)) >> ivec3(16, 8, 0) & 255) / 255.0;
}
