// Marches a ray through the box, which spans 0 to 1 along each axis of `values`. The view declares `style`.

uniform sampler3D values;
uniform vec3 sides;  // The box's shape, by which directions become those of space.
uniform vec3 eye;
uniform mat3 rays;   // From (right, down, 1) on the canvas to a ray.
uniform vec3 light;  // Towards it, in space.
uniform vec3 kept_from;  // What clipping leaves.
uniform vec3 kept_to;
uniform vec3 planes;  // Where the three slices cross.
uniform float threshold;  // The level beyond which there is matter.
uniform float side;       // 1 where that is above it, −1 where below.
uniform vec4 ink;

const int VOLUME = 0;
const int ISOSURFACE = 1;
const float EMPTY = -10.0;

vec3 voxels;

vec3 composite_at(vec3 p) {
    vec3 corner = floor(p * voxels - 0.5);
    vec3 share = p * voxels - 0.5 - corner;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 8; ++i) {
        vec3 offset = vec3(ivec3(i) >> ivec3(0, 1, 2) & 1);
        float value = texelFetch(values, ivec3(clamp(corner + offset, vec3(0.0), voxels - 1.0)), 0).r;
        vec3 weights = mix(1.0 - share, share, offset);
        if (!isnan(value)) sum += weights.x * weights.y * weights.z * unpacked(value);
    }
    return sum;
}

// How far a point lies within the matter, in parts of the range. A composite's level is its brightness.
float depth_at(vec3 p) {
    float value = textureLod(values, p, 0.0).r;
    if (isnan(value)) return EMPTY;
    if (!composite) return side * (level_of(value) - threshold);
    vec3 mixed = composite_at(p);
    return side * (max(mixed.r, max(mixed.g, mixed.b)) - threshold);
}

vec3 colour_at(vec3 p, float depth) {
    return composite ? composite_at(p) : colour_of(threshold + side * depth);
}

vec3 normal_at(vec3 p, vec3 fallback) {
    vec3 e = 1.0 / voxels;
    vec3 fall = vec3(depth_at(p - vec3(e.x, 0, 0)) - depth_at(p + vec3(e.x, 0, 0)),
                     depth_at(p - vec3(0, e.y, 0)) - depth_at(p + vec3(0, e.y, 0)),
                     depth_at(p - vec3(0, 0, e.z)) - depth_at(p + vec3(0, 0, e.z)));
    return dot(fall, fall) > 0.0 ? normalize(fall * voxels / sides) : fallback;
}

vec3 lit(vec3 surface, vec3 normal, vec3 back, float gloss) {
    float shine = pow(max(dot(normal, normalize(light + back)), 0.0), 40.0);
    return surface * (0.3 + 0.45 * max(dot(normal, light), 0.0) + 0.35 * abs(dot(normal, back))) + gloss * shine;
}

// Where the ray enters and leaves a box.
vec2 crossing(vec3 ray, vec3 from, vec3 to) {
    vec3 near = min((from - eye) / ray, (to - eye) / ray);
    vec3 far = max((from - eye) / ray, (to - eye) / ray);
    return vec2(max(near.x, max(near.y, near.z)), min(far.x, min(far.y, far.z)));
}

// These three return a colour that is multiplied by its opacity.
vec4 march_volume(vec3 ray, vec2 span, float stride) {
    vec4 seen = vec4(0.0);
    float reach = length(ray * sides) * stride;
    float jitter = fract(52.98 * fract(dot(gl_FragCoord.xy, vec2(0.06711, 0.00584))));
    for (float t = span.x + jitter * stride; t < span.y && seen.a < 0.97; t += stride) {
        vec3 p = eye + t * ray;
        float depth = depth_at(p);
        float opacity = 1.0 - exp(-max(40.0 * reach, 0.35) * smoothstep(0.0, 0.4, depth));
        if (opacity <= 0.0) continue;
        float shade = clamp(0.8 + 1.8 * (depth - depth_at(p + light / sides * reach)), 0.45, 1.1);
        seen += (1.0 - seen.a) * opacity * vec4(shade * colour_at(p, depth), 1.0);
    }
    return seen;
}

vec4 march_isosurface(vec3 ray, vec2 span, float stride) {
    vec3 back = -normalize(ray * sides);
    vec3 p = eye + span.x * ray;
    float depth = depth_at(p);
    if (depth > 0.0) {
        vec3 near = min((kept_from - eye) / ray, (kept_to - eye) / ray);
        vec3 face = -sign(ray) * step(max(near.yzx, near.zxy), near);
        return vec4(lit(colour_at(p, depth), normalize(face), back, 0.0), 1.0);
    }
    float before = span.x;
    float t = before;
    while (depth <= 0.0 && t < span.y) {
        before = t;
        t = min(t + stride, span.y);
        depth = depth_at(eye + t * ray);
    }
    if (depth <= 0.0) return vec4(0.0);
    for (int i = 0; i < 5; ++i) {
        float middle = (before + t) / 2.0;
        if (depth_at(eye + middle * ray) > 0.0) t = middle; else before = middle;
    }
    p = eye + t * ray;
    vec3 normal = normal_at(p, back);
    vec3 surface = composite ? composite_at(p - normal / sides * length(sides / voxels)) : colour_of(threshold + 0.2 * side);
    float dimming = exp(-0.9 * (t - span.x) * length(ray * sides));
    return vec4(lit(surface, normal, back, 0.3) * mix(0.35, 1.0, dimming), 1.0);
}

vec4 meet_planes(vec3 ray, vec2 span) {
    vec4 seen = vec4(0.0);
    for (int axis = 0; axis < 3; ++axis) {
        float t = (planes[axis] - eye[axis]) / ray[axis];
        if (t < span.x || t > span.y) continue;
        vec3 p = eye + t * ray;
        float depth = depth_at(p);
        if (depth == EMPTY) continue;
        span.y = t;
        seen = vec4(colour_at(p, depth) * (0.8 + 0.2 * abs(light[axis])), 1.0);
    }
    return seen;
}

// How much ink the box's edges give a pixel of that width: those in front of the matter, and those behind it.
vec2 outline(vec3 ray, float pixel) {
    vec2 inks = vec2(0.0);
    vec3 from = eye * sides;
    vec3 along = ray * sides;
    vec3 box = sides;
    for (int axis = 0; axis < 3; ++axis, from = from.yzx, along = along.yzx, box = box.yzx) {
        for (int edge = 0; edge < 4; ++edge) {
            vec2 high = vec2(edge & 1, edge >> 1);
            vec2 to_edge = high * box.xy - from.xy;
            float t = dot(to_edge, along.xy) / dot(along.xy, along.xy);
            vec3 nearest = from + t * along;
            float gap = distance(nearest, vec3(high * box.xy, clamp(nearest.z, 0.0, box.z)));
            float cover = t > 0.0 ? 0.55 * clamp(1.1 - gap / (pixel * t), 0.0, 1.0) : 0.0;
            bool faces_eye = any(greaterThan((1.0 - 2.0 * high) * to_edge, vec2(0.0)));
            inks = max(inks, faces_eye ? vec2(cover, 0.0) : vec2(0.0, cover));
        }
    }
    return inks;
}

vec3 ray_at(vec2 point) {
    return rays * vec3(2.0 * point - 1.0, 1.0);
}

vec4 matter_at(vec2 point) {
    vec3 ray = ray_at(point);
    vec2 span = crossing(ray, kept_from, kept_to);
    if (span.x >= span.y) return vec4(0.0);
    float stride = 1.0 / max(length(ray * voxels), 1e-3);
    return style == VOLUME ? march_volume(ray, span, stride)
           : style == ISOSURFACE ? march_isosurface(ray, span, stride) : meet_planes(ray, span);
}

// Pixels are shaded in blocks of 2 × 2. Each first looks at its corner of the block. Where those four differ, an
// edge crosses the block, and each pixel takes four samples of its own.
vec4 smooth_matter(mat2 steps) {
    vec2 outwards = mod(floor(gl_FragCoord.xy), 2.0) - 0.5;
    vec4 seen = matter_at(place + steps * outwards);
    vec4 across = dFdx(seen);
    vec4 down = dFdy(seen);
    if (length(abs(across) + abs(down)) < 0.1) return seen - (across * outwards.x + down * outwards.y) / 2.0;
    seen = vec4(0.0);
    vec2 offset = vec2(0.125, 0.375);
    for (int i = 0; i < 4; ++i, offset = vec2(-offset.y, offset.x)) seen += matter_at(place + steps * offset) / 4.0;
    return seen;
}

void main() {
    voxels = vec3(textureSize(values, 0));
    mat2 steps = mat2(dFdx(place), dFdy(place));
    vec2 inks = outline(ray_at(place), length(rays * vec3(2.0 * steps[0], 0.0) * sides));
    // A volume is soft already, and its grain would pass for edges everywhere.
    vec4 seen = smooths_edges && style != VOLUME ? smooth_matter(steps) : matter_at(place);
    colour = mix(seen + (1.0 - seen.a) * mix(background, ink, inks.y), ink, inks.x);
}
