// Places a blank quad over each shape of a list, and cuts the shape out with a smooth edge.

#import bevy_sprite::mesh2d_view_bindings::view

// A ball has its centre in `a` and its angle in `b.x`. Any other shape is a line from `a` to `b`,
// whose radius is in metres if positive and in pixels if negative, or a rectangle if it is zero.
struct Shape {
    a: vec2<f32>,
    b: vec2<f32>,
    radius: f32,
    colour: u32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var shapes: texture_2d<u32>;
// What the shapes are, the z of the layer, the world units in a metre, and the scale of lines.
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var<uniform> layer: vec4<f32>;

// Lengths are in pixels, from the middle of the shape.
struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) offset: vec2<f32>,
    // Radius, half the length, and the direction of a ball's mark.
    @location(1) @interpolate(flat) form: vec4<f32>,
    @location(2) @interpolate(flat) colour: vec4<f32>,
}

// Anything thinner would flicker as it moved.
const LEAST_RADIUS = 0.7;

const BALLS = 1.0;
const GLOWS = 2.0;

const SHAPES_IN_A_ROW = 680u;

// Each shape takes three texels.
fn shape_at(index: u32) -> Shape {
    let first = vec2(3u * (index % SHAPES_IN_A_ROW), index / SHAPES_IN_A_ROW);
    let a = textureLoad(shapes, first, 0).xy;
    let b = textureLoad(shapes, first + vec2(1u, 0u), 0).xy;
    let rest = textureLoad(shapes, first + vec2(2u, 0u), 0).xy;
    return Shape(bitcast<vec2<f32>>(a), bitcast<vec2<f32>>(b), bitcast<f32>(rest.x), rest.y);
}

@vertex
fn vertex(@location(0) corner: vec3<f32>) -> Fragment {
    let shape = shape_at(u32(corner.z));
    let scale = layer.z * view.clip_from_view[0][0] * view.viewport.z / 2.0;
    let colour = unpack4x8unorm(shape.colour);
    var out: Fragment;
    out.colour = vec4(pow((colour.rgb + 0.055) / 1.055, vec3(2.4)), colour.a);
    var point = shape.a;
    if shape.colour == 0u {
        point = vec2(0.0);
    } else if layer.x == BALLS {
        let radius = max(shape.radius * scale, LEAST_RADIUS);
        out.offset = corner.xy * (radius + 0.5);
        out.form = vec4(radius, 0.0, cos(shape.b.x), sin(shape.b.x));
        point += out.offset / scale;
    } else if shape.radius == 0.0 {
        out.form = vec4(1.0, 0.0, 0.0, 0.0);
        point = select(min(shape.a, shape.b), max(shape.a, shape.b), corner.xy > vec2(0.0));
    } else {
        let radius = select(-shape.radius * layer.w, max(shape.radius * scale, LEAST_RADIUS), shape.radius > 0.0);
        let span = distance(shape.a, shape.b);
        let along = select(vec2(1.0, 0.0), (shape.b - shape.a) / span, span > 0.0);
        out.form = vec4(radius, span * scale / 2.0, 0.0, 0.0);
        out.offset = corner.xy * (vec2(out.form.y, 0.0) + radius + 0.5);
        point = (shape.a + shape.b) / 2.0 + (along * out.offset.x + vec2(-along.y, along.x) * out.offset.y) / scale;
    }
    out.clip = view.clip_from_world * vec4(point * layer.z, layer.y, 1.0);
    return out;
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let radius = in.form.x;
    let edge = radius - length(vec2(max(abs(in.offset.x) - in.form.y, 0.0), in.offset.y));
    var colour = in.colour.rgb;
    var opacity = saturate(edge + 0.5);
    if layer.x == BALLS {
        colour = shade_ball(colour, in.offset / radius, in.form.zw, radius);
    } else if layer.x == GLOWS {
        opacity = pow(saturate(edge / radius), 2.5);
    }
    return vec4(colour, in.colour.a * opacity);
}

// `place` is in radii from the centre, and `radius` in pixels.
fn shade_ball(own: vec3<f32>, place: vec2<f32>, turn: vec2<f32>, radius: f32) -> vec3<f32> {
    // Details fade in as the ball grows large enough to show them.
    let detail = saturate((radius - 4.0) / 4.0);
    let squared = min(dot(place, place), 1.0);
    let normal = vec3(place, sqrt(1.0 - squared));

    // A pale band around it shows its spin.
    let from_band = abs(dot(normal, vec3(-turn.y * 0.96, turn.x * 0.96, 0.28)));
    let band = saturate((0.13 - from_band) * radius + 0.5) * detail;
    let paint = mix(own, 0.6 * own + 0.4, 0.55 * band);

    // Light from the top left, and a darker rim that sets it off from a pale room and from its neighbours.
    let lit = saturate(dot(normal, vec3(-0.36, 0.48, 0.8)));
    let rim = 1.0 - 0.3 * detail * saturate(1.6 - (1.0 - sqrt(squared)) * radius);
    return paint * (0.5 + 0.58 * lit) * rim + 0.16 * detail * pow(lit, 14.0);
}
