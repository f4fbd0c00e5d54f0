// Uses every uniform.
void mainImage(out vec4 color, in vec2 at) {
    vec2 uv = at / iResolution.xy + iMouse.xy / iChannelResolution[0].xy;
    float moment = iTime + iTimeDelta * iFrameRate * float(iFrame) + fract(iDate.w);
    color = (texture(iChannel0, uv) + texture(iChannel1, uv) + texture(iChannel2, uv) + texture(iChannel3, uv)) / 4.0;
    color.r = stripe(uv.x + moment);
}
