// Each way to read a channel. The first has the usual settings, the second is nearest and clamped, and the third mirrors.
vec4 through(sampler2D channel, vec2 uv) { return texture(channel, uv); }

void mainImage(out vec4 color, in vec2 point) {
    vec2 uv = vec2(point.x / 32.0 - 0.6, point.y / 16.0 + iTime);
    vec4 rows[] = vec4[](
        through(iChannel0, uv * 0.25),
        through(iChannel0, uv * 2.0),
        texture(iChannel0, uv, 1.0).argb,
        textureLod(iChannel0, uv, 1.5),
        textureGrad(iChannel0, uv, vec2(0.125, 0), vec2(0)),
        through(iChannel1, uv * 0.7 - 0.501),
        through(iChannel2, uv * 0.9),
        texelFetch(iChannel0, ivec2(point) % textureSize(iChannel0, 1), 1),
        texelFetchOffset(iChannel1, ivec2(point) / 2, 0, ivec2(3, 1)),
        textureProj(iChannel2, vec3(uv, 3.0)),
        textureLodOffset(iChannel0, uv, 0.0, ivec2(5, -3)),
        vec4(iChannelResolution[0] / vec3(100, 100, 2), 1)
    );
    color = rows[int(point.y) / 4];
}
