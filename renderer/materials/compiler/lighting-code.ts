/**
 * The metallic-roughness BRDF of glTF 2.0, appendix B, summed over the direct lights. A light's `w` is 1 when its
 * `xyz` is a position, and 0 when that is the unit vector towards it. Roughness has a floor, as the BRDF of a perfect
 * mirror is singular.
 */
export const LIGHTING = `fn shade(position: vec3f, n: vec3f, baseColor: vec3f, metallic: f32, roughness: f32) -> vec3f {
  let eye = view.eye;
  let v = normalize(eye.xyz - position * eye.w);
  let nv = abs(dot(n, v));
  let r = clamp(roughness, 0.045, 1.0);
  let a2 = r * r * r * r;
  let masking = sqrt(a2 + (1.0 - a2) * nv * nv);
  let f0 = mix(vec3f(0.04), baseColor, metallic);
  let diffuse = baseColor * (1.0 - metallic) * 0.96;
  var sum = vec3f();
  for (var i = 0u; i < view.lightCount; i++) {
    let light = view.lights[i];
    let toLight = light.place.xyz - position * light.place.w;
    let falloff = 1.0 / max(dot(toLight, toLight), 1e-8);
    let l = toLight * sqrt(falloff);
    let between = l + v;
    let h = between * inverseSqrt(max(dot(between, between), 1e-8));
    let nl = max(dot(n, l), 0.0);
    let nh = dot(n, h);
    let d = nh * nh * (a2 - 1.0) + 1.0;
    let visibility = 0.5 / max(nv * sqrt(a2 + (1.0 - a2) * nl * nl) + nl * masking, 1e-8);
    let specular = select(0.0, visibility * a2 / (d * d), nh > 0.0);
    let grazing = 1.0 - dot(v, h);
    let w = grazing * grazing * grazing * grazing * grazing;
    sum += (diffuse * (1.0 - w) + (f0 + (1.0 - f0) * w) * specular) * light.color * (nl * falloff);
  }
  return sum / 3.14159265;
}`;

/** Targets that store 8 or 10 bits and are not `-srgb` formats hold encoded values, so the pipeline turns this on. */
export const OUTPUT = `override encodeSrgb: bool;

fn finish(color: vec3f) -> vec4f {
  if (!encodeSrgb) { return vec4f(color, 1.0); }
  return vec4f(select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color * 12.92, color <= vec3f(0.0031308)), 1.0);
}`;
